"""Users' files and values, turned into clean reviews and question threads."""
