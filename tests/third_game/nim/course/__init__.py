LESSONS = {"20_nim": "Nim"}
