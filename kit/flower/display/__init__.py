"""How Tactic Flower looks: art, scenes and the widget."""
