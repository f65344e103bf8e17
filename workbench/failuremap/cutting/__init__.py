"""The steps by which `library.cut` takes a published program apart, without running it."""
