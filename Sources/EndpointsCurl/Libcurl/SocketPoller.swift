#if os(Linux)
  import CCurl
  import Endpoints
  import Glibc

  /// Watches libcurl's sockets with epoll.
  ///
  /// libcurl withdraws a kept-alive socket after each request and adds it back for the next. Such a
  /// socket stays registered until it stirs unwanted, which saves two system calls a request.
  final class SocketPoller {
    /// Both masks hold `CURL_POLL_IN` and `CURL_POLL_OUT`.
    private struct Watch {
      var asked: Int32 = 0
      var registered: Int32 = 0
      var ignoresInput = false
      /// Whether the socket came from `open`, so that its closing will be seen.
      var isOwned = false
      var connection: Connection?

      var wanted: Int32 { ignoresInput ? asked & ~CURL_POLL_IN : asked }
    }

    private let epoll: Int32
    private let doorbell: Doorbell
    private let events: UnsafeMutablePointer<ccurl_event>
    let output = OutputControl()
    /// By descriptor.
    @exclusivity(unchecked) private var watches: [Watch] = []

    init(doorbell: Doorbell) throws {
      let epoll = ccurl_epoll_open()
      guard epoll >= 0, ccurl_epoll_add_eventfd(epoll, doorbell.descriptor) == 0 else {
        let code = errno
        if epoll >= 0 { Glibc.close(epoll) }
        throw TransportError.systemRefused("start the executor", code: code)
      }
      self.epoll = epoll
      self.doorbell = doorbell
      events = .allocate(capacity: Int(CCURL_MAX_EVENTS))
    }

    deinit {
      Glibc.close(epoll)
      events.deallocate()
    }

    /// Returns -1, with `errno` set, on failure.
    func open(_ address: UnsafePointer<curl_sockaddr>?, for connection: Connection) -> Int32 {
      let socket = ccurl_socket_open(address)
      guard socket >= 0 else { return socket }
      watches[index(of: socket)] = Watch(isOwned: true, connection: connection)
      connection.sockets.append(socket)
      return socket
    }

    func close(_ socket: Int32) -> Int32 {
      register(socket, for: 0)
      let index = index(of: socket)
      watches[index].connection?.socketClosed(socket)
      watches[index] = Watch()
      output.forget(socket)
      return Glibc.close(socket)
    }

    /// Takes what libcurl's socket callback says. If the kernel refuses, the transfer times out.
    func watch(_ socket: Int32, for what: Int32) {
      let index = index(of: socket)
      watches[index].asked = what & CURL_POLL_INOUT
      let (wanted, isOwned) = (watches[index].wanted, watches[index].isOwned)
      // One that libcurl opened by itself, to hear of a name look-up.
      if wanted != 0, !isOwned { _ = fcntl(socket, F_SETFD, FD_CLOEXEC) }
      if wanted != 0 || !isOwned { register(socket, for: wanted) }
    }

    /// Some versions go on asking for input while a transfer is paused, and then hoard it or spin.
    func setIgnoresInput(_ ignoresInput: Bool, on connection: Connection) {
      for socket in connection.sockets {
        watches[Int(socket)].ignoresInput = ignoresInput
        register(socket, for: watches[Int(socket)].wanted)
      }
    }

    /// Whether libcurl waits for `CURL_POLL_IN` or `CURL_POLL_OUT` on the socket.
    func isWatching(_ socket: Int32, for mask: Int32) -> Bool {
      watches[index(of: socket)].wanted & mask != 0
    }

    func connection(of socket: Int32) -> Connection? { watches[index(of: socket)].connection }

    /// Returns the number of events.
    func wait(milliseconds: Int32) -> Int {
      let mustReturn = output.endTurn()
      return Int(ccurl_epoll_wait(epoll, events, mustReturn ? 0 : milliseconds))
    }

    /// One event of the last wait, unless libcurl has no interest in it.
    func event(at position: Int) -> ccurl_event? {
      let socket = events[position].descriptor
      guard socket != doorbell.descriptor else { return nil }
      let wanted = watches[index(of: socket)].wanted
      if wanted == 0 { register(socket, for: 0) }
      let ready = events[position].ready & wanted
      return ready == 0 ? nil : ccurl_event(descriptor: socket, ready: ready)
    }

    private func register(_ socket: Int32, for mask: Int32) {
      let index = index(of: socket)
      let before = watches[index].registered
      guard before != mask else { return }
      let succeeded = ccurl_epoll_change(epoll, socket, before, mask) == 0
      watches[index].registered = succeeded ? mask : 0
    }

    private func index(of socket: Int32) -> Int {
      while watches.count <= socket { watches.append(Watch()) }
      return Int(socket)
    }
  }
#endif
