// What every Swift block in README.md and docs/ can use without declaring it. A page that declares
// one of these names gets its own.

@_exported import Endpoints
@_exported import EndpointsCurl
@_exported import EndpointsTesting
@_exported import EndpointsXML
@_exported import Foundation

#if canImport(FoundationNetworking)
  @_exported import FoundationNetworking
#endif

struct Forge: WebService {
  struct ErrorResponse: Codable { let message: String }
  static let production = Forge(baseURL: URL(string: "https://forge.example/api/v1")!)
  let baseURL: URL
}

struct Ticket: Codable, Equatable {
  let id: Int
  let title: String
}

enum TicketState: String, Codable, ParameterValue {
  case open, closed
}

struct ListTickets: PaginatedEndpoint {
  typealias Service = Forge
  typealias Response = [Ticket]
  static let definition = Definition<Self>(
    path: "projects/\(path: \.project)/tickets", parameters: [.query("state", path: \.state)])
  let project: String
  var state: TicketState?
}

let token = "token"
let forge = EndpointClient(Forge.production, executor: .automatic)
