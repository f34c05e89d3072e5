import Endpoints
import EndpointsTesting
import Foundation
import TestSupport
import Testing

@Suite struct ResponseTests {
  private struct Delete: Endpoint {
    typealias Service = Forge
    static let definition = Definition<Self>(method: .delete, path: "x")
  }

  @Test(arguments: ExecutorKind.allCases)
  func anEmptyBodySuitsVoidAndOptionalsOnly(kind: ExecutorKind) async throws {
    let server = try LoopbackServer(always: .status(204))
    let client = kind.client(server)
    #expect(try await client.response(for: Delete()).status == 204)
    #expect(try await client.send(Fetch<Ticket?>()) == nil)
    #expect(try await client.send(Fetch<String?>()) == nil)
    #expect(try await client.send(Fetch<String>()) == "")
    #expect(try await client.send(Fetch<Data>()) == Data())
    let error = try await failure { try await client.send(Fetch<Ticket>()) }
    #expect(error.undecodableBody == "")
    #expect(error.description.hasSuffix("answered 204, but the body was empty; expected Ticket."))
  }

  @Test(arguments: ExecutorKind.allCases)
  func anErrorStatusIsTypedIfItsBodyFits(kind: ExecutorKind) async throws {
    let server = try LoopbackServer { request in
      request.path == "/typed"
        ? .json(#"{"message":"gone"}"#, status: 404)
        : .text("<html>", status: 503, headers: ["X-Edge": "7"])
    }
    let client = kind.client(server)
    do {
      try await client.send(Fetch<Ticket>(path: "typed"))
      Issue.record("A 404 was accepted.")
    } catch Forge.Failure.errorResponse(let head, let problem) {
      #expect(head.status == 404 && problem.message == "gone")
      #expect(head.url == server.url("/typed") && head.endpointName == "Fetch<Ticket>")
    }
    let error = try await failure { try await client.send(Fetch<Ticket>()) }
    guard case .unexpectedStatus(let head, let body) = error else { throw error }
    #expect(head.status == 503 && head.headers["x-edge"] == "7" && body == Data("<html>".utf8))
    #expect(error.transportError == nil && !error.isCancelled)
  }

  @Test(arguments: ExecutorKind.allCases)
  func aBodyOfAnotherShapeIsExplained(kind: ExecutorKind) async throws {
    let server = try LoopbackServer(always: .json(#"[{"id":1},{}]"#))
    let error = try await failure { try await kind.client(server).send(Fetch<[Ticket]>()) }
    #expect(
      error.localizedDescription
        == "Fetch<Array<Ticket>> (GET /x) answered 200, but [1].id is missing; expected Int.")
  }

  @Test(arguments: ExecutorKind.allCases)
  func decodesWhateverTheContentTypeSays(kind: ExecutorKind) async throws {
    let server = try LoopbackServer { request in
      let latin = Data([0x63, 0xE9, 0x80])
      return switch request.path {
      case "/text":
        .status(200, headers: ["Content-Type": "text/a; charset=windows-1252"], body: latin)
      case "/none": .status(200, body: Data("\u{FEFF}{\"id\":1}".utf8))
      case "/deep": .json(String(repeating: "[", count: 100_000))
      default: .text(#"{"id":1}"#, headers: ["Content-Type": "application/problem+json"])
      }
    }
    let client = kind.client(server)
    #expect(try await client.send(Fetch<String>(path: "text")) == "cé€")
    #expect(try await client.send(Fetch<Data?>(path: "text"))?.count == 3)
    #expect(try await client.send(Fetch<Ticket>(path: "none")).id == 1)
    #expect(try await client.send(Fetch<Ticket?>())?.id == 1)
    let error = try await failure { try await client.send(Fetch<[Int]>(path: "deep")) }
    #expect(error.undecodableBody != nil && error.description.contains("512"))
  }

  @Test(arguments: ExecutorKind.allCases)
  func aCutErrorBodyIsNeverTakenForAWholeOne(kind: ExecutorKind) async throws {
    struct Lenient: Endpoint {
      typealias Service = Forge
      typealias Response = Data
      static let definition = Definition<Self>(path: "x")
      func accepts(_ head: ResponseHead) -> Bool { true }
    }
    let server = try LoopbackServer(always: .status(500, body: Data(count: 3 << 20)))
    let client = kind.client(server)
    for error in [
      try await failure { try await client.send(Fetch<Data>()) },
      try await failure { try await client.send(Streamed<ResponseBytes>()) },
    ] {
      guard case .unexpectedStatus(_, let body) = error else { throw error }
      #expect(body.count == 1 << 20)
    }
    let error = try await failure { try await client.send(Lenient()) }
    #expect(error.description == "Lenient: the response is larger than 1 MiB. Raise maxErrorBytes.")
  }

  @Test(arguments: ExecutorKind.allCases)
  func transportFailuresAndCancellationHaveTheirOwnCases(kind: ExecutorKind) async throws {
    let server = try LoopbackServer(always: .hang)
    let client = kind.client(server)
    let call = Task { try await client.send(Delete()) }
    try await server.waitForRequests(1)
    call.cancel()
    #expect(try await failure { try await call.value }.isCancelled)
    server.stop()
    let error: any AnyEndpointError = try await failure { try await client.send(Delete()) }
    #expect(error.transportError?.kind == .connectionFailed && error.status == nil)
    #expect(error.localizedDescription.hasPrefix("Delete: "))
  }

  @Test func anEndpointCanParseForItself() async throws {
    struct Tag: Endpoint {
      typealias Service = Forge
      static let definition = Definition<Self>(method: .head, path: "x")
      func parse(_ response: RawResponse) throws -> (tag: String, status: Int) {
        guard let tag = response.head.headers[.eTag] else { throw Oops() }
        return (tag, response.head.status.code)
      }
    }
    let client = Forge().answering(RawResponse(201, headers: [.eTag: "v1"]))
    #expect(try await client.send(Tag()) == ("v1", 201))
    let error = try await failure { try await client.decode(RawResponse(200, "kept"), for: Tag()) }
    #expect(error.undecodableBody == "kept")
  }

  @Test func aStreamedAnswerToABufferedCallIsCollected() async throws {
    func answer(_ status: ResponseStatus) -> RawResponse {
      RawResponse(
        head: ResponseHead(status: status), body: .pieces(#"{"id":1,"#, #""message":""}"#))
    }
    let client = Forge().answering()
    #expect(try await client.decode(answer(200), for: Fetch<Ticket>()).id == 1)
    #expect(try await Fetch<Ticket>().parse(answer(200)).id == 1)
    let typed = try await failure { try await client.decode(answer(400), for: Fetch<Ticket>()) }
    #expect(typed.description.hasSuffix("answered 400, with an error of type ErrorResponse."))
    let large = try await failure {
      try await client.decode(
        answer(200), for: Fetch<Ticket>(), options: .init(maxResponseBytes: 9))
    }
    #expect(large.transportError?.kind == .responseTooLarge)
  }

  @MainActor @Test func aLargeBodyIsDecodedOffTheCallersActor() async throws {
    struct Witness: Decodable {
      let wasOnMain = DispatchQueue.getSpecific(key: ResponseTests.mainKey) != nil
      init(from decoder: any Decoder) {}
    }
    DispatchQueue.main.setSpecific(key: Self.mainKey, value: true)
    func wasOnMain(bytes: Int) async throws -> Bool {
      let body = "\"" + String(repeating: "a", count: bytes) + "\""
      return try await Forge().answering(RawResponse(200, body)).send(Fetch<Witness>()).wasOnMain
    }
    #expect(try await wasOnMain(bytes: 10))
    #expect(try await !wasOnMain(bytes: 1 << 20))
  }

  private static let mainKey = DispatchSpecificKey<Bool>()

  @Test func thePipelineRunsInOrder() async throws {
    let order = Log<String>()
    func layer(_ name: String) -> Intercepting {
      Intercepting { request, next in
        order.add("\(name) \(request.method) \(request.headers.contains(.authorization))")
        return try await next.execute(request)
      }
    }
    let client = EndpointClient(
      Forge { order.add("service \($0.headers.contains(.authorization))") },
      executor: Answering { _ in RawResponse(200, "\(order.add("executor"))") },
      authenticator: .bearer("t"), middleware: [layer("a"), layer("b")],
      observers: [.observing { _ in order.add("observer") }])
    try await client.send(Fetch<Data>(method: .put))
    #expect(
      order.entries == ["a PUT false", "b PUT false", "service true", "executor", "observer"])
    #expect(try await client.rawRequest(for: Fetch<Data>()).headers[.authorization] == "Bearer t")
    #expect(order.entries.suffix(3) == ["a GET false", "b GET false", "service true"])
  }

  @Test func aMiddlewareCanAnswerOrThrow() async throws {
    func client(_ run: @escaping @Sendable () throws -> RawResponse) -> EndpointClient<Forge> {
      EndpointClient(
        Forge(), executor: Answering { _ in RawResponse(500) },
        middleware: [Intercepting { _, _ in try run() }])
    }
    let cached = client { RawResponse(200, "cached") }
    let response = try await cached.response(for: Fetch<String>())
    #expect(response.body == "cached" && response.head.url?.path == "/api/v1/x")
    #expect(
      try await failure { try await cached.rawRequest(for: Delete()) }.invalidMessage.contains(
        "middleware"))
    let thrown = try await failure { try await client { throw Oops() }.send(Delete()) }
    #expect(thrown.otherError is Oops && thrown.description == "Oops()")
    #expect(
      try await failure { try await client { throw Forge.Failure.cancelled }.send(Delete()) }
        .isCancelled)
  }
}
