"""How Blue Banana looks: art, scenes and the widget."""
