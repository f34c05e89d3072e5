import Endpoints
import Foundation

/// A ticket tracker's API.
struct Tracker: WebService {
  struct ErrorResponse: Decodable {
    let message: String
  }

  let baseURL: URL
}

struct Ticket: Codable {
  enum State: String, Codable, ParameterValue {
    case open, closed
  }

  let id: Int
  let title: String
  let state: State
}

struct ListTickets: Endpoint {
  typealias Service = Tracker
  typealias Response = [Ticket]
  static let definition = Definition<Self>(
    path: "projects/\(path: \.project)/tickets",
    parameters: [.query("state", path: \.state)])

  let project: String
  var state: Ticket.State?
}

struct CreateTicket: Endpoint {
  typealias Service = Tracker
  typealias Response = Ticket
  static let definition = Definition<Self>(
    method: .post, path: "projects/\(path: \.project)/tickets")

  struct Body: Codable {
    let title: String
  }

  let project: String
  let body: Body
}
