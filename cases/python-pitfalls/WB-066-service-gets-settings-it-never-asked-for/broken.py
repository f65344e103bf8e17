def merge(settings, layer):
    """Lay one layer on top of settings."""
    for key, value in layer.items():
        current = settings.get(key)
        if isinstance(current, dict) and isinstance(value, dict):
            merge(current, value)
        elif isinstance(current, list) and isinstance(value, list):
            current.extend(value)
        else:
            settings[key] = value


def nest(path, value):
    """The layer that a dotted override stands for."""
    for key in reversed(path.split(".")):
        value = {key: value}
    return value


def flatten(settings, prefix=""):
    flat = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat


class Deployment:
    def __init__(self, defaults, profiles):
        self.defaults = defaults
        self.profiles = profiles

    def lineage(self, profile):
        """The layers of a profile, most distant ancestor first."""
        layers = []
        while profile is not None:
            profile, layer = self.profiles[profile]
            layers.insert(0, layer)
        return layers

    def resolve(self, profile, overrides):
        if profile is not None and profile not in self.profiles:
            return "UNKNOWN_PROFILE"
        settings = self.defaults.copy()
        for layer in self.lineage(profile):
            merge(settings, layer)
        for path, value in overrides:
            merge(settings, nest(path, value))
        return flatten(settings)


def solve(defaults, profiles, services):
    deployment = Deployment(defaults, profiles)
    return [deployment.resolve(profile, overrides) for profile, overrides in services]
