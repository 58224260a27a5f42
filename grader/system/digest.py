def sha256(data: bytes | memoryview) -> bytes:
    import hashlib  # which loads OpenSSL, and a fork server, on every run's critical path, hashes nothing

    return hashlib.sha256(data).digest()
