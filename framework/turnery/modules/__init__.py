"""Finding and loading game modules."""

from turnery.modules.catalog import Catalog, game_folder, load_module
from turnery.modules.module import GameModule, ModuleError

__all__ = ["Catalog", "GameModule", "ModuleError", "game_folder", "load_module"]
