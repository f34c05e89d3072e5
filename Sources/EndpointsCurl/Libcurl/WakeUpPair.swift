#if os(Linux)
  import CCurl
  import Glibc

  /// The two descriptors that a multi handle opens for `curl_multi_wakeup`, and does not name.
  enum WakeUpPair {
    /// Makes a multi handle whose pair a child process does not inherit.
    ///
    /// The pair takes the two lowest free numbers, unless another thread takes one first. A wake-up
    /// shows whether it did, so nobody else's descriptor is marked.
    static func makeMultiClosingOnExec() -> UnsafeMutableRawPointer? {
      for _ in 0..<20 {
        let (reader, writer) = (ccurl_eventfd_open(), ccurl_eventfd_open())
        for descriptor in [reader, writer] where descriptor >= 0 { close(descriptor) }
        guard let multi = curl_multi_init() else { return nil }
        let wasEmpty = ccurl_socket_unread(reader) == 0 && !holdsBytes(writer)
        curl_multi_wakeup(multi)
        if wasEmpty, ccurl_socket_unread(reader) == 1, holdsBytes(writer) {
          for descriptor in [reader, writer] { _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC) }
          return multi
        }
        curl_multi_cleanup(multi)
      }
      return curl_multi_init()
    }

    /// The pair is a pipe, which counts its bytes at either end, or sockets.
    private static func holdsBytes(_ writer: Int32) -> Bool {
      ccurl_socket_unread(writer) > 0 || ccurl_socket_unsent(writer) > 0
    }
  }
#endif
