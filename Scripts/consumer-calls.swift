// A user's program for test-consumers.py. It makes one call on each executor that it was built with.

import Endpoints
import EndpointsCurl

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

struct Ticket: Decodable {
  let title: String
}

struct ListTickets: Endpoint {
  typealias Response = [Ticket]
  static let definition = Definition<Self>(path: "projects/\(path: \.project)/tickets")
  let project: String
}

var executors: [any RequestExecutor] = [.automatic]
#if !WITHOUT_TRAITS
  executors.append(URLSessionExecutor())
#endif

let forge = PlainService(baseURL: URL(string: CommandLine.arguments[1])!)
for executor in executors {
  for ticket in try await executor.send(ListTickets(project: "a/b"), in: forge) {
    print("\(type(of: executor)): \(ticket.title)")
  }
}
