import Endpoints
import Foundation
import Testing

extension HeaderName {
  fileprivate static let trace: HeaderName = "X-Trace"
}

@Suite struct InputTests {
  private let client = Forge().answering()

  private enum State: String, ParameterValue { case open = "is open" }

  private struct One<Value: ParameterValues>: Endpoint {
    typealias Service = Forge
    static var definition: Definition<Self> {
      Definition(path: "", parameters: [.query("k", path: \.value)])
    }
    let value: Value
  }

  private func query(_ value: some ParameterValues) async throws -> String {
    String(try await client.rawRequest(for: One(value: value)).target.dropFirst("/api/v1".count))
  }

  @Test func spellsEachKindOfValue() async throws {
    let id = UUID()
    let cases: [(any ParameterValues, String)] = [
      (String?.none, ""), ("", "?k="), (true, "?k=true"), ([1, 2], "?k=1&k=2"), ([Int](), ""),
      ([3] as [Int]?, "?k=3"), ("x+y &z=1", "?k=x%2By%20%26z%3D1"), (State.open, "?k=is%20open"),
      (Date(timeIntervalSince1970: 0), "?k=1970-01-01T00%3A00%3A00Z"), (id, "?k=\(id)"),
      (URL(string: "a:b")!, "?k=a%3Ab"), (Decimal(string: "19.99")!, "?k=19.99"), (0.5, "?k=0.5"),
      (TimeZone(identifier: "Asia/Tokyo")!, "?k=Asia%2FTokyo"), (UInt8(7), "?k=7"),
      ("abc".dropFirst(), "?k=bc"),
    ]
    for (value, expected) in cases { #expect(try await query(value) == expected) }
  }

  @Test func namesTheParameterWhoseValueHasNoText() async throws {
    let far = Date(timeIntervalSince1970: 1e18)
    for value in [Double.nan, Float.infinity, Decimal.nan, far] as [any ParameterValues] {
      let error = try await failure { try await query(value) }
      #expect(error.invalidMessage.contains("the parameter k cannot be encoded"))
    }
  }

  private struct Styled: Endpoint {
    typealias Service = Forge
    struct Filter: Encodable {
      var z = 1
      var range = ["min": 2]
    }
    static let definition = Definition<Self>(
      path: "",
      parameters: [
        .query("a", path: \.list, style: .commaSeparated),
        .query("b", path: \.list, style: .indexed),
        .queryValue("c", value: [1], style: .brackets), .queryObject(path: \.filter),
      ])
    var list = ["x", "y"]
    var filter: Filter? = Filter()
  }

  @Test func followsArrayStylesAndSpreadsObjects() async throws {
    let items = try await client.rawRequest(for: Styled()).queryItems
    #expect(
      items.map { "\($0.name)=\($0.value!)" } == [
        "a=x,y", "b[0]=x", "b[1]=y", "c[]=1", "z=1", "range[min]=2",
      ])
    #expect(try await client.rawRequest(for: Styled(list: [], filter: nil)).queryItems.count == 1)
    let error = try await failure { try await client.send(Styled(list: ["a,b"])) }
    #expect(error.invalidMessage.contains("comma"))
  }

  private struct Grouped: Endpoint {
    typealias Service = Forge
    struct PathComponents { let id: Int }
    struct Parameters { let page: Int }
    struct HeaderValues {
      var trace: String?
      var tags: [String] = []
      var since: Date?
    }
    static let definition = Definition<Self>(
      method: "PROPFIND", path: "t/\(path: \.id)",
      parameters: [.query("page", path: \.page), .queryValue("limit", value: 50)],
      headers: [
        .trace: .field(path: \.trace), HeaderName(name: "X-Tags"): .field(path: \.tags),
        .ifModifiedSince: .field(path: \.since), "X-Since": .field(path: \.since),
        .accept: .fieldValue(value: "text/x"),
      ])
    var pathComponents = PathComponents(id: 1)
    var parameters = Parameters(page: 2)
    var headerValues = HeaderValues()
    var late: [RequestHeader] = []

    var queryItems: [URLQueryItem] {
      for name in ["m", "n"] { URLQueryItem(name: name, value: "&") }
      if late.isEmpty { URLQueryItem(name: "flag", value: nil) }
      switch parameters.page {
      case 1: URLQueryItem(name: "first", value: "")
      default: [URLQueryItem(name: "later", value: "")]
      }
      URLQueryItem?.none
      if #available(macOS 15, *) { URLQueryItem(name: "z", value: "") }
    }

    @HeadersBuilder var headers: [RequestHeader] { late }
  }

  @Test func readsNestedInputsInDeclaredOrder() async throws {
    let date = Date(timeIntervalSince1970: 784_111_777)
    let request = try await client.rawRequest(
      for: Grouped(headerValues: .init(trace: "t", tags: ["a", "b"], since: date)))
    #expect(request.method == "PROPFIND")
    #expect(request.target == "/api/v1/t/1?page=2&limit=50&m=%26&n=%26&flag&later=&z=")
    #expect(
      request.headers == [
        .trace: "t", "X-Tags": "a, b", .ifModifiedSince: "Sun, 06 Nov 1994 08:49:37 GMT",
        "X-Since": "1994-11-06T08:49:37Z", .accept: "text/x",
      ])
    let first = try await client.rawRequest(for: Grouped(parameters: .init(page: 1)))
    #expect(first.target.contains("&first="))
  }

  @Test func onlyADateBecomesAnHTTPDate() async throws {
    struct Dated: Endpoint {
      typealias Service = Forge
      typealias Response = Void
      static let definition = Definition<Self>(
        path: "x",
        headers: [
          "Date": .field(path: \.text),
          "Expires": .fieldValue(value: Date(timeIntervalSince1970: 784_111_777)),
        ])
      let text = "1994-11-06T08:49:37Z"
    }
    #expect(
      try await client.rawRequest(for: Dated()).headers
        == ["Date": "1994-11-06T08:49:37Z", "Expires": "Sun, 06 Nov 1994 08:49:37 GMT"])
  }

  @Test func laterHeadersReplaceEarlierOnes() async throws {
    let service = Forge(headers: [header("A", "1"), header("A", "2"), header(.trace, "service")])
    let late = [header("accept", "late"), header("B", "1"), header("B", "2")]
    let inherited = try await service.answering().rawRequest(for: Grouped(late: late))
    #expect(
      inherited.headers == [
        "A": "1", "A": "2", .trace: "service", .accept: "late", "B": "1", "B": "2",
      ])
    let own = try await service.answering().rawRequest(
      for: Grouped(headerValues: .init(trace: "t")))
    #expect(own.headers[.trace] == "t")
  }

  private struct Post<Body: Encodable & Sendable>: Endpoint {
    typealias Service = Forge
    static var definition: Definition<Self> { Definition(method: .post, path: "") }
    let body: Body
  }

  @Test func encodesEachKindOfBody() async throws {
    func sent(_ body: some Encodable & Sendable) async throws -> [String?] {
      let request = try await client.rawRequest(for: Post(body: body))
      return [request.headers[.contentType], request.body?.text]
    }
    #expect(try await sent(Ticket(id: 1)) == ["application/json", #"{"id":1}"#])
    #expect(try await sent("é") == ["text/plain; charset=utf-8", "é"])
    #expect(try await sent(Data("a".utf8) as Data?) == ["application/octet-stream", "a"])
    #expect(try await sent(Ticket?.none) == [nil, nil])
    let error = try await failure { try await sent(["secret": [Double.nan]]) }
    #expect(error.invalidMessage.contains("the body cannot be encoded: at .secret[0]"))
  }

  @Test func refusesABodyWhereNoneCanGo() async throws {
    struct Both: Endpoint {
      typealias Service = Forge
      static let definition = Definition<Self>(
        method: .post, path: "", parameters: [.form("body", path: \.body)])
      let body = "text"
    }
    let errors = [
      try await failure { try await client.send(Both()) },
      try await failure { try await client.send(Fetch<Data>(body: RawBody("a"))) },
      try await failure { try await client.send(Fetch<Data>(method: .head, body: RawBody("a"))) },
    ]
    for error in errors { #expect(error.invalidMessage.contains("property named `body`")) }
  }

  @Test func refusesAForgedHeaderFromAnySource() async throws {
    let forge = Intercepting { request, next in
      var request = request
      request.headers["X-Late"] = "a\r\nb"
      return try await next.execute(request)
    }
    let sent = Log<RawRequest>()
    let executor = Answering { RawResponse(200, "\(sent.add($0))") }
    let clients = [
      EndpointClient(Forge(), executor: executor, middleware: [forge]),
      EndpointClient(Forge { $0.headers["X-Late"] = "\0" }, executor: executor),
      EndpointClient(Forge(headers: [header("X-Late", "\n")]), executor: executor),
      EndpointClient(Forge(), executor: executor, authenticator: .header("X-Late", value: "k\n")),
    ]
    for client in clients {
      let error = try await failure { try await client.send(Fetch<Data>()) }
      #expect(error.invalidMessage.contains("header X-Late"))
    }
    #expect(sent.entries.isEmpty)
  }

  private final class Reference: Endpoint {
    typealias Service = Forge
    static let definition = Definition<Reference>(
      path: "\(path: \.id)",
      options: RequestOptions(idleTimeout: .seconds(2), totalTimeout: .seconds(2)))
    let id = 5
  }

  @Test func aCallsOptionsGoOverTheDefinitionsOverTheClients() async throws {
    let client = EndpointClient(
      Forge(), executor: Answering { _ in RawResponse() },
      options: RequestOptions(
        connectTimeout: .seconds(1), idleTimeout: .seconds(1), totalTimeout: .seconds(1)))
    let request = try await client.rawRequest(
      for: Reference(), options: RequestOptions(totalTimeout: .unlimited))
    #expect(request.limits.connectTimeout == .seconds(1))
    #expect(request.limits.idleTimeout == .seconds(2))
    #expect(request.limits.deadline == nil)
    #expect(request.endpoint is Reference)
    #expect(request.endpointName == "Reference")
  }

  @Test func asksForTheFormatThatItWillDecode() async throws {
    func accept(_ endpoint: some Endpoint & ForgeBound) async throws -> String? {
      try await client.rawRequest(for: endpoint).outgoingHeaders[.accept]
    }
    #expect(try await accept(Fetch<Ticket>()) == "application/json")
    #expect(try await accept(Fetch<String>()) == "*/*")
    #expect(try await accept(Streamed<EventStream<String>>()) == "text/event-stream")
  }
}

private protocol ForgeBound: Endpoint where Service == Forge {}
extension Fetch: ForgeBound {}
extension Streamed: ForgeBound {}
