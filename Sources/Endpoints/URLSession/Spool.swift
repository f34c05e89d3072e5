#if URLSession || canImport(Darwin)
  import Foundation
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  /// A private temporary file with a body in it, since `URLSession` cannot wait for a producer.
  final class Spool: Sendable {
    let url: URL
    let handle: FileHandle
    let length: Int64

    init(draining reader: consuming BodyReader) async throws {
      let url = FileManager.default.temporaryDirectory.appending(path: "endpoints-\(UUID()).upload")
      let file = try await DiskFile.open(url, for: .creating(permissions: 0o600))
      var length: Int64 = 0
      do {
        handle = try await DiskFile.run {
          // On Linux the descriptor is all that is needed, so not even a crash leaves the file behind.
          defer { if SessionPlatform.usesLibcurl { unlink(url.path) } }
          return try FileHandle.reading(url)
        }
        while let chunk = try await reader.next() {
          try await file.write(chunk, at: length)
          length += Int64(chunk.count)
        }
      } catch {
        unlink(url.path)
        throw error
      }
      self.url = url
      self.length = length
    }

    deinit { if !SessionPlatform.usesLibcurl { unlink(url.path) } }
  }

  extension FileHandle {
    /// Opens a file that child processes do not inherit, with `DiskFile`'s errors. Blocks.
    static func reading(_ url: URL) throws -> FileHandle {
      let path = try DiskFile.path(of: url)
      let descriptor = try DiskFile.check("read", url) {
        open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
      }
      return FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
    }
  }
#endif
