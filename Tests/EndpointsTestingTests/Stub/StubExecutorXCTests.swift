import Endpoints
import EndpointsTesting
import XCTest

final class StubExecutorXCTests: XCTestCase {
  private struct Twice: Endpoint {
    typealias Response = [Int]
    static let definition = Definition<Self>(path: "double/\(path: \.number)")
    let number: Int
  }

  func testTheStubAnswersUnderXCTest() async throws {
    let stub = StubExecutor()
    stub.on(Twice.self) { endpoint in .json([endpoint.number * 2]) }
    let service = PlainService(baseURL: try XCTUnwrap(URL(string: "https://api.example")))
    let answer = try await EndpointClient(service, executor: stub).send(Twice(number: 21))
    XCTAssertEqual(answer, [42])
    XCTAssertEqual(stub.requests.map(\.target), ["/double/21"])
  }
}
