rootProject.name = "digests"
