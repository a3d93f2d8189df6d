ndtune_add_folders(table)
