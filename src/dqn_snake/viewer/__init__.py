"""Ways to look at games: the browser page with its server, and GIF animations."""
