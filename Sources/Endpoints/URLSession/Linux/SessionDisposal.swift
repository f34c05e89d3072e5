#if URLSession && canImport(FoundationNetworking)
  import Foundation
  import FoundationNetworking
  import Synchronization

  /// Releases sessions, but never while the process exits.
  ///
  /// Releasing one closes its TLS connections, which crashes once OpenSSL's exit handler has run. A
  /// program that ends right after its last call would otherwise race the two.
  enum SessionDisposal {
    private static let queue = DispatchQueue(label: "endpoints.urlsession.disposal")
    private static let isExiting = Mutex(false)

    /// Registered after OpenSSL's handler, since a session exists by now, and so run before it.
    private static let exitHandler = atexit { SessionDisposal.isExiting.withLock { $0 = true } }

    static func release(_ session: URLSession) {
      _ = exitHandler
      let reference = Unmanaged.passRetained(session)
      // The delay lets Foundation drop its own references, so that this one is the last.
      queue.asyncAfter(deadline: .now() + .milliseconds(20)) {
        isExiting.withLock { if !$0 { reference.release() } }
      }
    }
  }
#endif
