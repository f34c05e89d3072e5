#if os(Linux)
  import Glibc

  /// Bytes that libcurl can open by a path for as long as this object lives. They are on no disk,
  /// and a child process does not inherit them.
  final class MemoryFile: Sendable {
    private typealias Create = @convention(c) (UnsafePointer<CChar>, UInt32) -> Int32

    /// Swift's Glibc module hides `memfd_create` and `MFD_CLOEXEC`, which are GNU extensions.
    private static let create = dlsym(nil, "memfd_create").map {
      unsafeBitCast($0, to: Create.self)
    }
    private static let closeOnExec: UInt32 = 1

    private let descriptor: Int32

    var path: String { "/proc/self/fd/\(descriptor)" }

    /// Fails if no descriptor is left, or if the system has no such files or no `/proc`.
    init?(_ content: some Sequence<UInt8>) {
      guard let descriptor = Self.create?("endpoints-tls", Self.closeOnExec), descriptor >= 0 else {
        return nil
      }
      self.descriptor = descriptor
      let bytes = Array(content)
      guard write(descriptor, bytes, bytes.count) == bytes.count, access(path, R_OK) == 0 else {
        return nil
      }
    }

    deinit { close(descriptor) }
  }
#endif
