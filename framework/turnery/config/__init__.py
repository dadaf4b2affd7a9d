"""A game's four configuration files: gameinfos, stats, gameoptions and gamepreferences."""

from turnery.config.conditions import Condition
from turnery.config.errors import ConfigError
from turnery.config.files import GameConfig, common_stats, load_file, load_game_config
from turnery.config.gameinfos import GameInfos
from turnery.config.options import LANGUAGE, MODE, SPEED, TABLE_SETTINGS, Option, OptionValue
from turnery.config.preferences import Preference, PreferenceValue
from turnery.config.resolve import Resolved, resolve_options
from turnery.config.stat_history import record_stat_ids, reused_stat_ids
from turnery.config.stats import Stat, StatsConfig

__all__ = [
    "LANGUAGE",
    "MODE",
    "SPEED",
    "TABLE_SETTINGS",
    "Condition",
    "ConfigError",
    "GameConfig",
    "GameInfos",
    "Option",
    "OptionValue",
    "Preference",
    "PreferenceValue",
    "Resolved",
    "Stat",
    "StatsConfig",
    "common_stats",
    "load_file",
    "load_game_config",
    "record_stat_ids",
    "resolve_options",
    "reused_stat_ids",
]
