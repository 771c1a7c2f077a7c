"""`kit tournament`: the class's bots play each other, and the results become pages."""
