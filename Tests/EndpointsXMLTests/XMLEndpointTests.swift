import Endpoints
import EndpointsTesting
import EndpointsXML
import Foundation
import Testing

struct XMLEndpointTests {
  private struct Storage: WebService {
    static var bodyEncoder: XMLBodyEncoder { XMLBodyEncoder(keyStrategy: .capitalized) }
    static var responseDecoder: XMLBodyDecoder { XMLBodyDecoder(keyStrategy: .capitalized) }
    struct ErrorResponse: Decodable { let code: String }
    let baseURL = URL(string: "https://storage.example")!
  }

  private struct Save: Endpoint {
    typealias Service = Storage
    typealias Response = Box<Int>
    static let definition = Definition<Self>(method: .post, path: "box")
    let body: Box<String>
  }

  @Test func aServiceSendsAndReadsXML() async throws {
    let stub = StubExecutor(responses: [
      .text("<R><V>1</V></R>"), .text("<Error><Code>NoSuchKey</Code></Error>", status: 404),
      .text("<R><V>hunter2</V></R>"), .text("<R>\n<V>1</V>"),
    ])
    let client = EndpointClient(Storage(), executor: stub)
    func outcome() async -> String {
      do {
        return "value \(try await client.send(Save(body: Box(v: "<"))).v)"
      } catch Storage.Failure.errorResponse(_, let problem) {
        return problem.code
      } catch {
        return "\(error)"
      }
    }
    check(await outcome(), "value 1")
    check(await outcome(), "NoSuchKey")
    check(await outcome(), has: "v is invalid; expected a whole number")
    check(await outcome(), has: "the body cannot be read as XML at line 2")
    let request = try #require(stub.requests.first)
    check(request.outgoingHeaders[.contentType], "application/xml")
    check(request.outgoingHeaders[.accept] ?? "", has: "application/xml")
    check(String(decoding: request.body?.data ?? Data(), as: UTF8.self), has: "<V>&lt;</V></Box>")
  }
}
