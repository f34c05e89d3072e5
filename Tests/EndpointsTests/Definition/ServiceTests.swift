import Endpoints
import Foundation
import Testing

@Suite struct ServiceTests {
  /// A user's own format: a list of lines.
  private struct Lines: BodyEncoding, BodyDecoding {
    func encodeBody(_ value: some Encodable) throws -> RawBody {
      RawBody((value as! [String]).joined(separator: "\n"), contentType: "text/lines")
    }

    func decodeBody<Value: Decodable>(_ type: Value.Type, from data: Data, head: ResponseHead)
      throws -> Value
    {
      let lines = String(decoding: data, as: UTF8.self).split(separator: "\n").map(String.init)
      guard let value = lines as? Value else { throw Oops() }
      return value
    }
  }

  private struct LineService: WebService {
    typealias ErrorResponse = [String]
    static let bodyEncoder = Lines()
    static let responseDecoder = Lines()
    let baseURL = URL(string: "https://lines.example")!
    var headers: [RequestHeader] { RequestHeader(name: "X-Version", value: "2") }
  }

  private struct Inherits: Endpoint {
    typealias Service = LineService
    typealias Response = [String]
    static let definition = Definition<Self>(method: .put, path: "")
    let body = ["a", "b"]
  }

  private struct Overrides: Endpoint {
    typealias Service = LineService
    struct Response: Decodable { let createdAt: Date }
    static let definition = Definition<Self>(method: .put, path: "")
    static let bodyEncoder = FormEncoder()
    static var responseDecoder: JSONDecoder {
      let decoder = JSONDecoder.apiDefault()
      decoder.keyDecodingStrategy = .convertFromSnakeCase
      return decoder
    }
    let body = ["a": "b"]
  }

  @Test func endpointsInheritTheServicesFormat() async throws {
    let client = LineService().answering(RawResponse(200, "c\nd"))
    let request = try await client.rawRequest(for: Inherits())
    #expect(request.headers == ["X-Version": "2", .accept: "*/*", .contentType: "text/lines"])
    #expect(request.body?.text == "a\nb")
    #expect(try await client.send(Inherits()) == ["c", "d"])
    #expect(try await LineService().answering().send(Inherits()) == [])
  }

  @Test func anEndpointsOwnFormatLeavesErrorsInTheServices() async throws {
    let client = LineService().answering(
      RawResponse(200, #"{"created_at":"1970-01-01T00:00:05Z"}"#))
    #expect(try await client.rawRequest(for: Overrides()).body?.text == "a=b")
    #expect(try await client.send(Overrides()).createdAt.timeIntervalSince1970 == 5)
    do {
      _ = try await client.decode(RawResponse(400, "no\nway"), for: Overrides())
      Issue.record("An error status was accepted.")
    } catch LineService.Failure.errorResponse(_, let lines) {
      #expect(lines == ["no", "way"])
    }
  }

  @Test func anEndpointCanHaveItsOwnErrorType() async throws {
    struct Own: Endpoint {
      typealias Service = LineService
      typealias ErrorResponse = Ticket
      static let definition = Definition<Self>(path: "")
      static let errorDecoder = JSONDecoder()
    }
    let client = LineService().answering(RawResponse(409, #"{"id":3}"#))
    let error = try await failure(EndpointError<Ticket>.self) { try await client.send(Own()) }
    guard case .errorResponse(_, Ticket(id: 3)) = error else { throw error }
    #expect(error.status == 409)
  }

  private struct Chat: WebService {
    struct ErrorResponse: Decodable, Error { let reason: String }
    struct Envelope: Decodable {
      let ok: Bool
      let error: String?
    }
    let baseURL = URL(string: "https://chat.example")!

    func accepts(_ head: ResponseHead) throws -> Bool {
      if head.status == 418 { throw Oops() }
      return head.status == 200
    }

    func validate(envelope: Envelope) throws {
      if let reason = envelope.error { throw ErrorResponse(reason: reason) }
      if !envelope.ok { throw Oops() }
    }
  }

  private struct Say<Response: Decodable & Sendable>: Endpoint {
    typealias Service = Chat
    static var definition: Definition<Self> { Definition(path: "") }
  }

  @Test func anEnvelopeTurnsA200IntoAnError() async throws {
    func error(_ body: String) async throws -> Chat.Failure {
      try await failure(Chat.Failure.self) {
        try await Chat().answering(RawResponse(200, body)).send(Say<Ticket>())
      }
    }
    let typed = try await error(#"{"ok":false,"error":"muted"}"#)
    guard case .errorResponse(let head, let problem) = typed else { throw typed }
    #expect(head.status == 200 && problem.reason == "muted")
    #expect(try await error(#"{"ok":false}"#).otherError is Oops)
    #expect(try await error(#"{"id":1}"#).description.contains("ok is missing"))
  }

  @Test func bodiesWithNoEnvelopeStillDecode() async throws {
    func send<Value: Decodable & Sendable>(_ body: String) async throws -> Value {
      try await Chat().answering(RawResponse(200, body)).send(Say<Value>())
    }
    #expect(try await send(#"{"ok":true,"id":1}"#) == Ticket(id: 1))
    #expect(try await send("[1]") == [1])
    #expect(try await send("a file") == "a file")
    #expect(try await send("") == Ticket?.none)
  }

  @Test func theServiceDecidesWhatIsASuccessUnlessTheEndpointDoes() async throws {
    struct Find: Endpoint {
      typealias Service = Chat
      typealias Response = Ticket?
      static let definition = Definition<Self>(path: "")
      func accepts(_ head: ResponseHead) -> Bool { head.status == 404 }
    }
    func error(_ status: ResponseStatus) async throws -> Chat.Failure {
      try await failure(Chat.Failure.self) {
        try await Chat().answering(RawResponse(status)).send(Say<Data>())
      }
    }
    #expect(try await error(201).status == 201)
    #expect(try await error(418).otherError is Oops)
    #expect(try await Chat().answering(RawResponse(404, "<html>")).send(Find()) == nil)
    #expect(try await Chat().answering(RawResponse(404, #"{"id":2}"#)).send(Find()) == nil)
    #expect(try Say<Data>().accepts(ResponseHead(status: 201)))
  }

  @Test func aServiceWhoseURLChangesIsAskedEachTime() async throws {
    struct Moving: WebService {
      let hosts = Log<String>()
      var baseURL: URL { URL(string: "https://\(hosts.entries.last ?? "a").example")! }
    }
    struct Ping: Endpoint {
      typealias Service = Moving
      static let definition = Definition<Self>(path: "")
    }
    let client = Moving().answering()
    client.service.hosts.add("b")
    #expect(try await client.rawRequest(for: Ping()).authority == "b.example")
  }
}
