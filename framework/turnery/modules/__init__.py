"""Finding and loading game modules."""

from turnery.modules.catalog import Catalog, load_module
from turnery.modules.module import GameModule, ModuleError

__all__ = ["Catalog", "GameModule", "ModuleError", "load_module"]
