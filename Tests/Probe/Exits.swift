#if os(Linux)
  import Endpoints
  import EndpointsCurl
  import Foundation

  /// Ways to end the program while the executor's thread is at work.
  enum Exits {
    private struct Hello: Endpoint {
      typealias Response = String
      static let definition = Definition<Self>(path: "hello")
    }

    static func duringCall() {
      let executor = Probe.executor()
      Task { try? await executor.get(Probe.url()) }
      rest()
      end()
    }

    /// The executor is made in the background too, so the TLS library may still be starting.
    static func duringStart() {
      Task { try? await Probe.executor().get(Probe.url()) }
      usleep(UInt32(Probe.number("milliseconds")) * 400)
      end()
    }

    /// Something else has started the TLS library, so the executor cannot stop its clean-up.
    static func duringLaterCall() {
      typealias Start = @convention(c) (Int) -> Int32
      guard let start = dlsym(nil, "curl_global_init") else { Probe.fail("No libcurl is loaded.") }
      _ = unsafeBitCast(start, to: Start.self)(3)
      duringManyCalls()
    }

    static func duringManyCalls() {
      let executor = Probe.executor { $0.maxPooledConnections = 0 }
      Probe.block { try await executor.get(Probe.url()) }
      keepBusy(executor)
      rest()
      end()
    }

    static func afterDrop() {
      Probe.block {
        // Each call has a connection of its own, which leaves the thread more to tear down.
        let executor = Probe.executor { $0.httpVersion = .http1 }
        try await withThrowingDiscardingTaskGroup { group in
          for _ in 0..<8 { group.addTask { try await executor.get(Probe.url()) } }
        }
      }
      end()
    }

    static func onLoop() {
      let executor = Probe.executor()
      keepBusy(executor)
      Task(executorPreference: executor.taskExecutor) {
        do { try await executor.get(Probe.url()) } catch { Probe.fail("\(error)") }
        exit(Int32(Probe.number("status")))
      }
      sleep(120)
      Probe.fail("The task did not end the program.")
    }

    /// Handlers run in reverse order, so this one runs after any that the library registers.
    static func callAtExit() {
      atexit {
        let client = EndpointClient(
          PlainService(baseURL: Probe.url("cleartext")), executor: Probe.executor())
        do {
          let options = RequestOptions(totalTimeout: .seconds(30))
          Probe.report("answer", try client.sendBlocking(Hello(), options: options))
        } catch {
          Probe.fail("\(error)")
        }
      }
      let executor = Probe.executor()
      Probe.block { try await executor.get(Probe.url()) }
      end()
    }

    /// The same, with an HTTPS call on another thread that the handler waits for.
    static func taskAtExit() {
      atexit {
        Probe.block {
          do {
            try await Probe.executor().get(Probe.url())
          } catch let error as TransportError {
            Probe.report("error", error.message)
          }
        }
      }
      let executor = Probe.executor()
      Probe.block { try await executor.get(Probe.url()) }
      end()
    }

    private static func keepBusy(_ executor: CurlExecutor) {
      for _ in 0..<16 {
        Task { for _ in 0..<1_000 { _ = try? await executor.get(Probe.url()) } }
      }
    }

    private static func rest() { usleep(UInt32(Probe.number("milliseconds")) * 1_000) }

    /// For status 0 it returns, and then so does `main`.
    private static func end() {
      let status = Int32(Probe.number("status"))
      if status != 0 { exit(status) }
    }
  }
#endif
