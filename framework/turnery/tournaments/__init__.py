"""Running tournaments, with no web. `service.TournamentService` is the way in."""
