"""The cases, pictures and families of mistakes that several exercises are built from."""
