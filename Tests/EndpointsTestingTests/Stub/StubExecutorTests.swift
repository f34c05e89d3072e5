import Endpoints
import EndpointsTesting
import Foundation
import Synchronization
import Testing

private struct Ticket: Codable, Equatable { let id: Int }

private struct GetTicket: Endpoint {
  typealias Response = Ticket
  static let definition = Definition<Self>(path: "tickets/\(path: \.id)")
  let id: Int
}

private struct Fetch<Response: StreamedResponse>: Endpoint {
  static var definition: Definition<Self> { Definition(path: "stream") }
}

private let base = URL(string: "https://api.example")!

private func client(_ stub: StubExecutor, middleware: [any RequestMiddleware] = [])
  -> EndpointClient<PlainService>
{
  EndpointClient(PlainService(baseURL: base), executor: stub, middleware: middleware)
}

private func thrown(_ body: () async throws -> Any) async -> (any Error)? {
  do { _ = try await body() } catch { return error }
  return nil
}

private func transportError(_ body: () async throws -> Any) async -> TransportError? {
  let error = await thrown(body)
  return (error as? any AnyEndpointError)?.transportError ?? error as? TransportError
}

@Suite(.timeLimit(.minutes(3))) struct StubExecutorTests {
  @Test func retriesRunAboveTheQueueInNoTime() async throws {
    let clock = StubClock()
    let stub = StubExecutor(responses: [
      .status(503, headers: [.retryAfter: "7"]), .failure(.timedOut), .json(Ticket(id: 1)),
    ])
    #expect(stub.pendingResponseCount == 3)
    let ticket = try await client(stub, middleware: [.retry(clock: clock)]).send(GetTicket(id: 1))
    #expect(ticket == Ticket(id: 1))
    #expect(stub.requests.map(\.attempt) == [1, 2, 3])
    #expect(clock.sleeps.count == 2)
    #expect(clock.sleeps.first == Duration.seconds(7))
    #expect(stub.pendingResponseCount == 0)
  }

  @Test func theNewestRouteWinsOverTheQueue() async throws {
    let stub = StubExecutor()
    stub.enqueue(.json(#"{"id": 0}"#), .json(Data(#"{"id": -1}"#.utf8)))
    #expect(try await client(stub).send(GetTicket(id: 5)).id == 0)
    stub.on(GetTicket.self) { endpoint in .json(Ticket(id: endpoint.id)) }
    stub.on(.get, "/tickets/9") { _ in .status(302, headers: [.location: "/tickets/1"]) }
    #expect(try await client(stub).send(GetTicket(id: 9)).id == 9)
    #expect(stub.requests.map(\.target) == ["/tickets/5", "/tickets/9", "/tickets/1"])
    stub.on(GetTicket.self) { _, request in .json(Ticket(id: request.target.count)) }
    #expect(try await client(stub).send(GetTicket(id: 9)).id == 10)
    #expect(stub.pendingResponseCount == 1)
  }

  @Test func concurrentCallsEachGetTheirOwnResponse() async throws {
    let stub = StubExecutor(responses: (0..<200).map { .json(Ticket(id: $0)) })
    let ids = try await withThrowingTaskGroup(of: Int.self) { group in
      for _ in 0..<200 { group.addTask { try await client(stub).send(GetTicket(id: 1)).id } }
      return try await group.reduce(into: Set<Int>()) { $0.insert($1) }
    }
    #expect(ids.count == 200)
  }

  @Test func anUnmatchedRequestShowsItselfAndTheRoutes() async {
    let stub = StubExecutor()
    stub.on(GetTicket.self) { _ in .status(200) }
    let url = URL(string: "https://api.example/other?key=hunter2")!
    let request = RawRequest(url: url, headers: [.authorization: "hunter2"])
    let message = String(describing: await thrown { try await stub.execute(request) })
    #expect(message.contains("GET https://api.example/other"))
    #expect(message.contains("Routes: GetTicket. Queue: empty."))
    #expect(!message.contains("hunter2"))
  }

  @Test func eventsArriveOneByOneUntilTheFailure() async throws {
    let clock = StubClock(advancesAutomatically: false)
    let script = StubResponse.events([
      .event("a\r\nb", name: "text", id: "1"), .delay(.seconds(5)), .event(Ticket(id: 2)),
      .failure(.connectionLost),
    ])
    let stub = StubExecutor(responses: [script], clock: clock)
    var events = try await client(stub).send(Fetch<EventStream<String>>()).makeAsyncIterator()
    let first = try #require(try await events.next())
    #expect([first.name, first.id, first.data] == ["text", "1", "a\nb"])
    let driver = Task {
      try await clock.waitForSleepers()
      clock.advance(by: .seconds(5))
    }
    #expect(try await events.next()?.data == #"{"id":2}"#)
    try await driver.value
    #expect(await transportError { try await events.next() as Any }?.kind == .connectionLost)
  }

  @Test func chunksAreStreamedOrJoinedAsTheRequestAsks() async throws {
    let script = StubResponse.chunks([
      .jsonLine(Ticket(id: 1)), "{\"id\"", .data(Data(":\(2)}".utf8)),
    ])
    let stub = StubExecutor(responses: [script, script, script])
    let lines = try await client(stub).send(Fetch<JSONLines<Ticket>>())
    #expect(try await lines.reduce(into: []) { $0.append($1.id) } == [1, 2])
    #expect(try await stub.execute(RawRequest(url: base)).body.data?.count == 17)
    #expect(try await stub.execute(RawRequest(method: .head, url: base)).body.data == Data())
  }

  @Test func delaysCountTowardsTheTimeouts() async {
    let slow = StubResponse.Chunk.delay(.seconds(50))
    let cases: [(StubResponse, String?)] = [
      (.text("x").delayed(by: .seconds(59)), nil), (.hang, "idleTimeout"),
      (.chunks([slow, slow]), "idleTimeout"), (.chunks(["a", .hang]), "idleTimeout"),
      (.chunks(Array(repeating: [slow, "a"], count: 30).flatMap { $0 }), "totalTimeout"),
    ]
    let request = RawRequest(url: base, options: RequestOptions(totalTimeout: .seconds(1000)))
    for (script, option) in cases {
      let stub = StubExecutor(responses: [script], clock: StubClock())
      let error = await transportError { try await stub.execute(request) }
      #expect(error?.kind == option.map { _ in .timedOut })
      #expect(error?.message.contains(option ?? "") != false)
    }
  }

  @Test func aStreamThatStallsMeetsTheIdleTimeout() async throws {
    let (silence, feed) = AsyncStream.makeStream(of: Data.self)
    defer { feed.finish() }
    let stub = StubExecutor(responses: [.status(200, body: .stream(silence))])
    var request = RawRequest(url: base, options: RequestOptions(idleTimeout: .milliseconds(20)))
    request.streamsResponse = true
    let error = await transportError { try await stub.execute(request).body.collect(upTo: 1) }
    #expect(error?.kind == .timedOut && error?.message.contains("idleTimeout") == true)
  }

  @Test func theDeadlineEndsASlowRoute() async {
    let stub = StubExecutor()
    stub.on(GetTicket.self) { _ in
      try await Task.sleep(for: .seconds(3600))
      return .status(200)
    }
    let options = RequestOptions(totalTimeout: .milliseconds(20))
    let error = await transportError {
      try await client(stub).send(GetTicket(id: 1), options: options)
    }
    #expect(error?.kind == .timedOut)
    var late = RawRequest(url: base)
    late.deadline = .now
    #expect(await transportError { try await stub.execute(late) }?.mayHaveBeenSent == false)
  }

  @Test func cancellationEndsAHang() async throws {
    let arrived = LoopbackServer.Signal()
    let stub = StubExecutor(clock: StubClock())
    stub.on(GetTicket.self) { _ in
      arrived.fire()
      return .hang
    }
    let options = RequestOptions(idleTimeout: .unlimited, totalTimeout: .unlimited)
    let call = Task { try await client(stub).send(GetTicket(id: 1), options: options) }
    try await arrived.wait()
    call.cancel()
    let error = await thrown { try await call.value } as? any AnyEndpointError
    #expect(error?.isCancelled == true)
  }

  @Test func responseLimitsApply() async throws {
    let stub = StubExecutor(responses: [
      .text("12345"), .status(200, headers: ["X": String(repeating: "x", count: 200)]),
      .text("12345", status: 500),
    ])
    let request = RawRequest(
      url: base, options: RequestOptions(maxResponseBytes: 4, maxHeaderBytes: 100))
    for _ in 0..<2 {
      #expect(await transportError { try await stub.execute(request) }?.kind == .responseTooLarge)
    }
    let cut = try await stub.execute(request)
    #expect(cut.isTruncated && cut.body.data == Data("1234".utf8))
  }

  @Test func readsTheRequestBodyAndReportsProgress() async throws {
    let stream = { (length: Int64) in
      RawBody.stream(RawBody("abc"), length: length, contentType: "a/b")
    }
    let stub = StubExecutor(responses: [.status(200, body: stream(3))])
    let short = RawRequest(method: .post, url: base, body: stream(4))
    #expect(await transportError { try await stub.execute(short) }?.kind == .bodyLengthMismatch)
    let last = Mutex(TransferProgress())
    let options = RequestOptions(progress: { progress in last.withLock { $0 = progress } })
    _ = try await stub.execute(
      RawRequest(method: .post, url: base, body: stream(3), options: options))
    let expected = TransferProgress(
      bytesSent: 3, totalBytesToSend: 3, bytesReceived: 3, totalBytesToReceive: 3)
    #expect(last.withLock { $0 } == expected)
    #expect(stub.requests.map(\.body?.data) == [Data("abc".utf8)])
  }

  @Test func faultsInTheRequestOrTheScriptAreErrors() async {
    let stub = StubExecutor(responses: [
      .json(Double.nan), .events([.event("a", name: "b\nc")]), .failure(.connectionFailed),
    ])
    let invalid = RawRequest(url: base, headers: ["X": "a\r\nb"])
    #expect(await thrown { try await stub.execute(invalid) } is InvalidRequestError)
    #expect(stub.requests.isEmpty)
    let request = RawRequest(url: base)
    #expect(await thrown { try await stub.execute(request) } is EncodingError)
    #expect(await thrown { try await stub.execute(request) } is InvalidRequestError)
    #expect(await transportError { try await stub.execute(request) }?.mayHaveBeenSent == false)
  }
}
