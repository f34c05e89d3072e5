#if os(Linux)
  import Endpoints
  import EndpointsTesting
  import Foundation
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  struct CurlLifecycleTests {
    /// The folder under /proc of the thread that calls this.
    private static func currentThread() throws -> String {
      "/proc/" + (try FileManager.default.destinationOfSymbolicLink(atPath: "/proc/thread-self"))
    }

    private func loopThread(of executor: CurlExecutor) async throws -> String {
      try await Task(executorPreference: executor.taskExecutor) { try Self.currentThread() }.value
    }

    private func waitForEnd(of thread: String) async throws {
      try await eventually("the loop's thread to end") {
        FileManager.default.fileExists(atPath: thread) ? nil : ()
      }
    }

    /// The loop takes a few batches of commands and then runs libcurl. One of these cancellations
    /// comes in the last batch, so libcurl asks for a socket before the loop has heard of it.
    @Test func aCancellationJustBeforeConnectingIsNoFailureToConnect() async throws {
      let server = try LoopbackServer(always: .hang)
      defer { server.stop() }
      let executor = CurlExecutor.make()
      for run in 0..<48 {
        let call = await Task(executorPreference: executor.taskExecutor) {
          for _ in 0..<run % 8 { await Task.yield() }
          let call = Task(executorPreference: executor.taskExecutor) {
            try await executor.get(server.baseURL)
          }
          for _ in 0...run / 8 { await Task.yield() }
          call.cancel()
          return call
        }.value
        await #expect(throws: CancellationError.self) { try await call.value }
      }
    }

    @Test func aStreamKeepsTheThreadAndSocketsUntilItEnds() async throws {
      let rest = LoopbackServer.Signal()
      let server = try LoopbackServer(always: [
        .chunkedHead(), .wait(for: rest), .chunk("late"), .lastChunk(),
      ])
      defer { server.stop() }
      var executor: CurlExecutor? = .make()
      let thread = try await loopThread(of: #require(executor))
      let response = try await #require(executor).stream(server.baseURL)
      executor = nil
      #expect(try String(contentsOfFile: thread + "/comm", encoding: .utf8) == "endpoints-curl\n")
      rest.fire()
      #expect(try await response.body.collect(upTo: 9) == Data("late".utf8))
      try await waitForEnd(of: thread)
      try await server.waitForClose(ofConnection: 0)
    }

    @Test func callersRunOnTheLoopWhenTheyAskTo() async throws {
      let server = try LoopbackServer { .text($0.path) }
      defer { server.stop() }
      let executor = CurlExecutor.make()
      let thread = try await loopThread(of: executor)
      let answers = try await withThrowingTaskGroup(of: Bool.self) { group in
        for index in 0..<50 {
          group.addTask(executorPreference: executor.taskExecutor) {
            try await executor.get(server.url("/\(index)")).text == "/\(index)"
              && Self.currentThread() == thread
          }
        }
        return try await group.reduce(into: []) { $0.append($1) }
      }
      #expect(answers == Array(repeating: true, count: 50))
    }

    @Test func aTaskThatOnlyYieldsDoesNotStarveTheLoop() async throws {
      let server = try LoopbackServer(always: .text("ok"))
      defer { server.stop() }
      let executor = CurlExecutor.make()
      let spinner = Task(executorPreference: executor.taskExecutor) {
        while !Task.isCancelled { await Task.yield() }
      }
      defer { spinner.cancel() }
      #expect(try await executor.get(server.baseURL).text == "ok")
    }

    @Test func aTaskOutlivesItsExecutor() async throws {
      var executor: CurlExecutor? = .make()
      let thread = try await loopThread(of: #require(executor))
      let gone = LoopbackServer.Signal()
      let task = Task(executorPreference: executor?.taskExecutor) {
        while !gone.hasFired { await Task.yield() }
        try await Task.sleep(for: .milliseconds(1))
        return try Self.currentThread()
      }
      executor = nil
      try await waitForEnd(of: thread)
      gone.fire()
      #expect(try await task.value != thread)
      #expect(await Task(executorPreference: CurlExecutor.make().taskExecutor) { 7 }.value == 7)
    }

    @Test func withAnOldLibcurlACallIsAnsweredBeforeItsHandleIsRemoved() async throws {
      // Nobody answers the handshake, so the second call waits with no socket of its own.
      let mock = try SocksMock()
      defer { mock.stop() }
      let url = try #require(URL(string: "https://127.0.0.1:\(mock.port)/"))
      var old = Libcurl.linked
      old.version = 0x075100
      var executor: CurlExecutor? = .make(
        TransportConfiguration(trust: .insecureUnverified), library: old)
      let thread = try await loopThread(of: #require(executor))
      func start(_ options: RequestOptions) -> Task<RawResponse?, any Error> {
        Task(executorPreference: executor?.taskExecutor) { [executor] in
          try await executor?.get(url, options: options)
        }
      }
      let first = start(.patient)
      let second = start(RequestOptions(connectTimeout: .milliseconds(100)))
      executor = nil
      #expect(
        await #expect(throws: TransportError.self) { try await second.value }?.kind == .timedOut)
      first.cancel()
      await #expect(throws: CancellationError.self) { try await first.value }
      try await waitForEnd(of: thread)
    }

    @Test func droppedExecutorsLeaveNoThreadOrDescriptor() async {
      await #expect(processExitsWith: .success) {
        func count(_ folder: String) throws -> Int {
          try FileManager.default.contentsOfDirectory(atPath: folder).count
        }
        let server = try LoopbackServer(always: .text("ok"))
        let (descriptors, threads) = try (count("/proc/self/fd"), count("/proc/self/task"))
        for _ in 0..<200 { _ = try await CurlExecutor.make().get(server.baseURL) }
        // The shared pool may have grown by a few of each.
        try await eventually("the counts to fall") {
          try count("/proc/self/fd") < descriptors + 20 && count("/proc/self/task") < threads + 20
            ? () : nil
        }
        server.stop()
      }
    }

    @Test func runningOutOfDescriptorsIsExplainedAndPasses() async {
      await #expect(processExitsWith: .success) {
        let server = try LoopbackServer(always: .text("ok", headers: ["Connection": "close"]))
        let (unstarted, started) = (CurlExecutor.make(), CurlExecutor.make())
        _ = try await started.get(server.baseURL)
        try await server.waitForClose(ofConnection: 0)
        var limit = rlimit()
        let resource = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)
        getrlimit(resource, &limit)
        for executor in [unstarted, started] {
          var none = rlimit(rlim_cur: 0, rlim_max: limit.rlim_max)
          setrlimit(resource, &none)
          let error = try await transportError { try await executor.get(server.baseURL) }
          setrlimit(resource, &limit)
          let text = try await executor.get(server.baseURL).text
          precondition(
            error.message.contains("ulimit -n") && !error.mayHaveBeenSent && text == "ok")
        }
        server.stop()
      }
    }
  }
#endif
