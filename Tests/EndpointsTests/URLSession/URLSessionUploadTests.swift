#if URLSession || canImport(Darwin)
  import Endpoints
  import EndpointsTesting
  import Foundation
  import Synchronization
  import TestSupport
  import Testing
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  struct URLSessionUploadTests {
    @Test func sendsEveryKindOfBodyWithItsLength() async throws {
      let server = try LoopbackServer(always: .status(204))
      let folder = try ScratchFolder()
      defer { withExtendedLifetime(folder) { server.stop() } }
      let data = SessionFixtures.bytes(300_000)
      let file = try folder.write(data, to: "data")
      let executor = URLSessionExecutor()
      for method in [RequestMethod.post, .put] {
        let cases: [(RawBody?, Data)] = [
          (nil, Data()), (RawBody(), Data()), (RawBody(data[7...]), data[7...]),
          (.file(file), data),
          (.file(file, range: 9..<200_000), data[9..<200_000]),
          (SessionFixtures.stream([data, data]), data + data),
          (RawBody(concatenating: [RawBody(data), .file(file)]), data + data),
          (RawBody(concatenating: [.file(file), SessionFixtures.stream([data])]), data + data),
        ]
        for (body, expected) in cases {
          _ = try await executor.execute(
            RawRequest(method: method, url: server.baseURL, body: body))
          let seen = try #require(server.requests.last)
          let names = ["Content-Length", "Transfer-Encoding", "Expect", "Content-Type"]
          let type = body == nil ? [] : ["application/octet-stream"]
          let isWhole = seen.body == expected
          #expect(isWhole)
          #expect(names.map(seen.headerValues) == [["\(expected.count)"], [], [], type])
        }
      }
    }

    @Test func aProducerThatStallsMeetsTheDeadlineWithNothingSent() async throws {
      let server = try LoopbackServer(always: .status(204))
      defer { server.stop() }
      let (chunks, producer) = AsyncStream<Data>.makeStream()
      defer { producer.finish() }
      let request = RawRequest(
        method: .post, url: server.baseURL, body: .stream(chunks),
        options: RequestOptions(totalTimeout: .milliseconds(50)))
      let error = try await SessionFixtures.failure {
        try await URLSessionExecutor().execute(request)
      }
      #expect(error?.kind == .timedOut && error?.mayHaveBeenSent == false)
      #expect(server.connectionCount == 0)
    }

    @Test func aRequestThatIsNotIdempotentIsNeverResent() async throws {
      for body in [nil, RawBody("charge"), SessionFixtures.stream([Data("charge".utf8)])] {
        let server = try LoopbackServer { $0.path == "/warm" ? .text("hi") : .close }
        defer { server.stop() }
        let executor = URLSessionExecutor()
        for method in [RequestMethod.get, .post] {
          _ = try await executor.execute(RawRequest(method: method, url: server.url("/warm")))
        }
        let error = try await SessionFixtures.failure {
          try await executor.execute(RawRequest(method: .post, url: server.url("/pay"), body: body))
        }
        #expect(error?.kind == .connectionLost && error?.mayHaveBeenSent == true)
        _ = try await executor.execute(RawRequest(url: server.url("/warm")))
        #expect(server.requests.count { $0.path == "/pay" } == 1)
      }
    }

    #if os(Linux)
      @Test func anIdempotentRequestIsResentWithItsWholeBody() async throws {
        let server = try LoopbackServer { $0.index == 1 ? .close : .text($0.text) }
        defer { server.stop() }
        let executor = URLSessionExecutor()
        let request = RawRequest(method: .put, url: server.baseURL, body: RawBody("whole"))
        _ = try await executor.execute(request)
        #expect(try await executor.execute(request).body.data == Data("whole".utf8))
        #expect(server.requests.map(\.connection) == [0, 0, 1])
      }

      @Test func aFileThatChangesSizeOnTheWayFails() async throws {
        let folder = try ScratchFolder()
        defer { withExtendedLifetime(folder) {} }
        for size: off_t in [1, 65 << 20] {
          let file = try folder.write("", to: "file")
          try #require(truncate(file.path, 64 << 20) == 0)
          let server = try LoopbackServer(
            keepsBodies: false,
            beforeBody: { _ in truncate(file.path, size) == 0 ? nil : .status(500) },
            handler: { _ in .status(204) })
          defer { server.stop() }
          let request = RawRequest(method: .put, url: server.baseURL, body: .file(file))
          let error = try await SessionFixtures.failure {
            try await URLSessionExecutor().execute(request)
          }
          #expect(error?.kind == .fileAccess && error?.mayHaveBeenSent == true)
        }
      }
    #endif
  }
#endif
