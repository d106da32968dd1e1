"""The optional models: an embedder and a judge. Nothing here is loaded unless one is set.

Each is a function that the library was given, or else the endpoint that the user chose. Whatever
goes wrong with one, recall gives what it would have given without it.
"""
