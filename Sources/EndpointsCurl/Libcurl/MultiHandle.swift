#if os(Linux)
  import CCurl
  import Endpoints
  import Glibc

  /// libcurl's multi handle, with its connections, its TLS sessions and a pool of easy handles.
  final class MultiHandle {
    private static var maxIdleHandles: Int { 1024 }

    private let multi: UnsafeMutableRawPointer
    private let sessions: UnsafeMutableRawPointer?
    private let settings: CurlSettings
    private let poller: SocketPoller
    private let blocks = BlockPool()
    @exclusivity(unchecked) private var idleHandles: [EasyHandle] = []
    @exclusivity(unchecked) private var eventCount = 0
    @exclusivity(unchecked) private var lastBodyWasLarge = false

    /// When libcurl next wants to run.
    @exclusivity(unchecked) private(set) var timerDue = Nanoseconds.never

    init(_ settings: CurlSettings, poller: SocketPoller) throws {
      guard let multi = curl_multi_init() else {
        throw TransportError.systemRefused("start libcurl", code: errno)
      }
      self.multi = multi
      self.settings = settings
      self.poller = poller
      sessions = ccurl_share_tls_sessions()
      ccurl_multi_configure(
        multi, settings.maxConnections, Unmanaged.passUnretained(poller).toOpaque(),
        { easy, socket, what, poller, _ in
          withObject(at: poller) { (poller: SocketPoller) in poller.watch(socket, for: what) }
          if what == CURL_POLL_REMOVE, let easy,
            let handle = ccurl_get_pointer(easy, CURLINFO_PRIVATE)
          {
            withObject(at: handle) { (handle: EasyHandle) in handle.stoppedWatching(socket) }
          }
          return 0
        }, Unmanaged.passUnretained(self).toOpaque(),
        { _, milliseconds, multi in
          let due: Nanoseconds =
            switch milliseconds {
            case ..<0: .never
            case 0: 0
            default: .now + Nanoseconds(Int32(clamping: milliseconds)) * 1_000_000
            }
          withObject(at: multi) { (multi: MultiHandle) in multi.timerDue = due }
          return 0
        })
    }

    deinit {
      // Closing connections can still set the timer, which must not reach a dying object.
      ccurl_multi_configure(multi, settings.maxConnections, nil, nil, nil, nil)
      idleHandles = []
      curl_multi_cleanup(multi)
      curl_share_cleanup(sessions)
      withExtendedLifetime((poller, settings)) {}
    }

    /// Starts a transfer, which holds the returned handle until `remove`.
    func add(_ transfer: Transfer) throws -> EasyHandle {
      let handle = try idleHandles.popLast() ?? EasyHandle(poller: poller, blocks: blocks)
      try handle.load(
        transfer, settings: settings, sessions: sessions, expectsLargeBody: lastBodyWasLarge)
      let code = curl_multi_add_handle(multi, handle.easy)
      guard code == CURLM_OK else {
        throw TransportError.systemRefused("start a transfer", code: ENOMEM)
      }
      handle.transfer = transfer
      return handle
    }

    func remove(_ handle: EasyHandle, succeeded: Bool) {
      lastBodyWasLarge = handle.receivedCount > 64 << 10
      // Newer versions flush paused bytes on removal, and those must go nowhere.
      handle.unload(isClean: succeeded)
      curl_multi_remove_handle(multi, handle.easy)
      if idleHandles.count < Self.maxIdleHandles { idleHandles.append(handle) }
    }

    func runTimerIfDue() {
      guard timerDue == 0 || timerDue < .never && timerDue <= .now else { return }
      timerDue = .never
      act(on: CURL_SOCKET_TIMEOUT, ready: 0)
    }

    func wait(milliseconds: Int32) { eventCount = poller.wait(milliseconds: milliseconds) }

    func serveReadySockets() {
      for position in 0..<eventCount {
        if let event = poller.event(at: position) { act(on: event.descriptor, ready: event.ready) }
      }
    }

    func nextFinished() -> (EasyHandle, CURLcode)? {
      var code = CURLE_OK
      guard let handle = ccurl_multi_next_finished(multi, &code) else { return nil }
      return (Unmanaged<EasyHandle>.fromOpaque(handle).takeUnretainedValue(), code)
    }

    private func act(on socket: Int32, ready: Int32) {
      var running: Int32 = 0
      curl_multi_socket_action(multi, socket, ready, &running)
    }
  }

  /// Lends out the object behind a callback's context, which libcurl hands back as it was given.
  @inline(__always)
  func withObject<Object: AnyObject, Result>(
    at context: UnsafeMutableRawPointer?, _ body: (Object) -> Result
  ) -> Result {
    Unmanaged<Object>.fromOpaque(context.unsafelyUnwrapped)._withUnsafeGuaranteedRef(body)
  }
#endif
