"""Boards, cards and pictures that several exercises build their cases from."""
