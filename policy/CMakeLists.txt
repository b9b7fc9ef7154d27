drop7_library()
