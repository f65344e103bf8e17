"""Cases: their model, their folders, the import store, and finding them."""
