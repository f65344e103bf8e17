def table_name(key, folder, extension):
    name = key.lstrip(folder).rstrip(extension)
    return name.replace("/", "_")


def solve(keys, folder, extension):
    tables = []
    for key in keys:
        if key.startswith(folder) and key.endswith(extension):
            table = table_name(key, folder, extension)
            if table:
                tables.append(table)
    return tables
