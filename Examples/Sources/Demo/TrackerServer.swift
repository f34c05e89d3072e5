import EndpointsTesting
import Foundation

extension LoopbackServer {
  /// Stands in for the tracker. It knows one project, and remembers nothing.
  static func tracker() throws -> LoopbackServer {
    let tickets = [
      Ticket(id: 1, title: "Paint the shed", state: .open),
      Ticket(id: 2, title: "Choose a colour", state: .closed),
    ]
    return try LoopbackServer { request in
      switch (request.method, request.path) {
      case ("GET", "/api/projects/home%2Fgarden/tickets"):
        let matches = tickets.filter { [nil, "state=\($0.state)"].contains(request.query) }
        return try .json(encoding: matches)
      case ("POST", "/api/projects/home%2Fgarden/tickets"):
        let draft = try JSONDecoder().decode(CreateTicket.Body.self, from: request.body)
        return try .json(encoding: Ticket(id: 3, title: draft.title, state: .open), status: 201)
      default:
        return .json(#"{"message":"There is no such project."}"#, status: 404)
      }
    }
  }
}
