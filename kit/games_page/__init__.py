"""The page that is only games: a choice, and then one board. The site and Binder show the same one."""
