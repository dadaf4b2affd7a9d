"""The words of the garden: model-made lists of everyday nouns, short enough for a phone."""

_ENGLISH = """
    acorn actor airport alarm anchor angel ant apple apron archer armour arrow artist attic axe
    baby badge baker ball balloon banana bandage bank barber barn barrel basket bat bath beach
    bear beard bed bee bell belt bench bicycle blanket boat bomb bone book boot bottle bow box
    brain branch bread brick bridge broom brush bubble bucket bull butter button cactus cage
    cake camel camera cannon canoe captain card carpet carrot castle cat cave chain chair chalk
    cheese cherry chess chicken chimney church cinema circus cliff clock cloud clown coal coat
    coconut coffee coin comb comet compass cook coral cork cow crab cradle crane crow crown
    crystal cup curtain dance desert diamond dice doctor dog doll dolphin donkey door dragon
    dream dress drum duck dust eagle ear echo egg elephant engine envelope eye factory fairy
    farm feather fence finger fish flag flour flute fog forest fork fossil fountain fox frog
    garage garlic ghost giant gift giraffe glacier glass glove glue goat gold grape grass guitar
    hair hammer hammock harbour harp hat heart hedgehog helmet hive honey hook horn horse
    hospital hotel hunter ice igloo ink iron island jam jar judge jungle kangaroo kettle key
    king kitchen kite knife knight knot ladder lake leaf lemon letter library lion lock magnet
    map market mask maze medal milk mill mirror monkey monster mountain mouse mud mummy museum
    mushroom nail necklace needle nest net nose nurse oasis ocean octopus oil onion opera orange
    oven owl oyster paint palace paper parrot peacock pearl pencil penguin pepper piano picnic
    pig pillow pilot pipe pirate pizza planet pocket poison postman potato prison pumpkin puppet
    puzzle pyramid queen rabbit radio rain rainbow ribbon rice ring river road robot rocket roof
    root rope rose saddle sail salad salt sand saw scarf school scissors seed shadow shark sheep
    shell shield shoe shovel skate skeleton sledge smoke snail snake snow soap sock soldier soup
    spider sponge spoon spring spy squirrel stadium stamp star statue storm straw sugar suitcase
    swan swing sword table tail tea tent theatre thief thorn thread throne ticket toast tomato
    tongue tooth tower tractor train trap treasure truck trumpet tunnel turtle umbrella unicorn
    vampire violin volcano wall wallet wave wedding well whale wheel whistle wig wind window
    wine winter witch wolf wool worm zebra zoo
"""

_FRENCH = """
    abeille acteur aigle aiguille ail aimant alarme ancre âne ange anneau araignée arc armure
    avion avocat bague baguette baleine balai ballon banane banc banque barbe bateau bébé
    berceau berger beurre bijou billet bœuf boîte bombe botte bouchon bouclier boue boussole
    bouton branche brique brosse bulle bureau cabane cactus cadeau café cage caillou camion
    canard canon carotte carte casque cerise cerveau chaîne chaise chameau chapeau charbon
    chasseur chat château chemin cheminée chêne cheval cheveu chèvre chien chocolat cigogne
    cinéma cirque ciseaux citron clé cloche clou clown cochon cœur coffre colle collier comète
    coq corail corbeau corde corne couronne couteau crabe craie crayon crêpe cristal cuillère
    cuisine cygne danse dauphin dent désert diamant docteur doigt dragon drapeau eau écharpe
    échecs échelle écho éclair école écureuil église éléphant encre épée épine éponge escalier
    escargot espion étoile facteur falaise fantôme farine fée fenêtre fer ferme feuille fil
    filet flèche flûte fontaine forêt fossile four fourmi fraise fromage fumée fusée gant garage
    gare gâteau géant girafe glace gomme grenier grotte guitare hache hamac harpe herbe hérisson
    hibou hiver hôpital horloge hôtel huile huître igloo île journal juge jungle lac laine lait
    langue lapin lettre licorne lion lit livre loup lunettes magicien manège manteau marché
    mariage marin marteau masque médaille melon miel miroir momie monstre montagne moteur mouche
    moulin moutarde mouton mur musée neige nez nid nœud noix nuage oasis océan œil œuf ogre
    oignon ombre opéra or orage orange oreille oreiller os ours paille pain palais panier paon
    papier parfum peigne peinture pelle perle perruque phare piano pièce piège pieuvre pilote
    pinceau pingouin pirate piscine pizza plage planète pluie plume poche poison poisson poivre
    pomme pompier pont port porte poule poupée prison puits puzzle pyramide racine radeau radio
    raisin reine renard requin rêve rideau rivière riz robe robot roi rose roue ruban ruche
    sable salade sapin savon scie seau sel selle serpent serrure sifflet singe sirène soldat
    sorcière soupe souris stade statue sucre table tablier tambour tapis tasse taupe taureau
    tente thé théâtre timbre toit tomate tonneau tortue tour tracteur train traîneau trésor
    trône tunnel usine vache vague valise vampire vélo vent verre vin violon voile volcan voleur
    zèbre zoo
"""

# By the table's language, as numbered in gameinfos.json.
WORDS = {1: _ENGLISH.split(), 2: _FRENCH.split()}

# For listed moves and random play. None is in a list, so each is always allowed.
SAMPLE_CLUES = {1: ("round", "sharp", "journey"), 2: ("rond", "pointu", "voyage")}
