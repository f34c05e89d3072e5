#if os(Linux)
  import CCurl
  import Endpoints
  import Glibc

  /// Starts the thread of an event loop.
  enum LoopThread {
    private final class Work {
      let run: @Sendable () -> Void
      init(_ run: @escaping @Sendable () -> Void) { self.run = run }
    }

    static func detach(_ body: @escaping @Sendable () -> Void) throws {
      let work = Unmanaged.passRetained(Work(body))
      var thread = pthread_t()
      let code = pthread_create(
        &thread, nil,
        { work in
          ccurl_name_thread("endpoints-curl")
          // With NOSIGNAL, a TLS write to a closed socket would otherwise end the process.
          var signals = sigset_t()
          sigemptyset(&signals)
          sigaddset(&signals, SIGPIPE)
          pthread_sigmask(SIG_BLOCK, &signals, nil)
          if let work { Unmanaged<Work>.fromOpaque(work).takeRetainedValue().run() }
          return nil
        }, work.toOpaque())
      guard code == 0 else {
        work.release()
        throw TransportError.systemRefused("start the executor's thread", code: code)
      }
      pthread_detach(thread)
    }
  }
#endif
