#if os(Linux)
  import CCurl
  import Endpoints
  import Glibc

  /// Wakes a sleeping loop. Whoever rings holds a reference, so the descriptor cannot close under them.
  final class Doorbell: Sendable {
    let descriptor: Int32

    init() throws {
      let descriptor = ccurl_eventfd_open()
      guard descriptor >= 0 else {
        throw TransportError.systemRefused("start the executor", code: errno)
      }
      self.descriptor = descriptor
    }

    deinit { close(descriptor) }

    func ring() { ccurl_eventfd_signal(descriptor) }
  }
#endif
