#if os(Linux)
  import Endpoints
  import EndpointsCurl
  import Foundation
  import TestSupport
  import Testing

  struct CurlClosedConnectionTests {
    private func makeExecutor() async throws -> CurlExecutor {
      let authority = try await Certificates.shared.authority.certificate
      return CurlExecutor(
        configuration: TransportConfiguration(trust: .file(authority), proxy: .direct))
    }

    @Test(arguments: [false, true])
    func anEarlyAnswerSurvivesTheResetThatFollowsIt(usesTLS: Bool) async throws {
      let server = try await SocketServer(usesTLS: usesTLS)
      defer { server.stop() }
      let executor = try await makeExecutor()
      let body = RawBody(Data(count: 5_000_000))
      let runs = repetitions("ENDPOINTS_EARLY_ANSWER_RUNS", standard: 100)
      let answers: [(path: String, status: ResponseStatus)] = [
        ("/early/200", 200), ("/early/401", 401), ("/early/413", 413),
      ]
      var wrong: [String: Int] = [:]
      for run in 0..<runs {
        let (path, status) = answers[run % answers.count]
        do {
          let response = try await executor.execute(
            RawRequest(method: .post, url: server.url(path), body: body, options: .patient))
          if response.head.status != status || response.text != "early" {
            wrong["\(path) gave \(response.head.status) '\(response.text)'", default: 0] += 1
          }
        } catch {
          wrong["\(error)", default: 0] += 1
        }
      }
      #expect(wrong.isEmpty, "of \(runs) calls")
    }

    @Test func anEarlyAnswerIsReadToItsEndWhileTheProducerIsSilent() async throws {
      let server = try await SocketServer(usesTLS: true)
      defer { server.stop() }
      let (chunks, producer) = AsyncStream.makeStream(of: Data.self)
      defer { producer.finish() }
      producer.yield(Data([1]))
      let response = try await makeExecutor().execute(
        RawRequest(
          method: .post, url: server.url("/split"), body: .stream(chunks), options: .patient))
      #expect(response.head.status == 413 && response.text == "early")
    }

    @Test func aSlowServerThatHasAlreadyAgreedGetsTheWholeUpload() async throws {
      let server = try await SocketServer()
      defer { server.stop() }
      let executor = try await makeExecutor()
      let body = RawBody(Data(count: 20_000_000))
      let response = try await executor.execute(
        RawRequest(method: .post, url: server.url("/sip"), body: body, options: .patient))
      #expect(response.text == "early")
      #expect(try await executor.get(server.url("/sipped")).text == "20000000")
    }

    @Test(arguments: [false, true])
    func aPostIsNotLostToAConnectionThatClosedWhileIdle(usesTLS: Bool) async throws {
      let server = try await SocketServer(usesTLS: usesTLS)
      defer { server.stop() }
      let (executor, control) = try await (makeExecutor(), makeExecutor())
      // With this connection ready, the POST follows the last use too soon for any periodic check.
      _ = try await control.get(server.url("/ok"))
      _ = try await executor.get(server.url("/park"))
      _ = try await control.get(server.url("/release"))
      let response = try await executor.execute(
        RawRequest(method: .post, url: server.url("/count"), body: RawBody("a"), options: .patient))
      #expect(response.text == "1")
      #expect(try await control.get(server.url("/count")).text == "2")
    }
  }
#endif
