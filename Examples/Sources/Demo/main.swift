import Endpoints
import EndpointsCurl
import EndpointsTesting
import Foundation

/// The calls, which are the same whatever sends them.
func tour(_ tracker: EndpointClient<Tracker>) async throws {
  let tickets = try await tracker.send(ListTickets(project: "home/garden", state: .open))
  print("  Open tickets: \(tickets.map(\.title))\n")

  let ticket = try await tracker.send(
    CreateTicket(project: "home/garden", body: .init(title: "Mend the gate")))
  print("  Created ticket \(ticket.id): \(ticket.title)\n")

  do {
    try await tracker.send(ListTickets(project: "moon"))
  } catch Tracker.Failure.errorResponse(let head, let problem) {
    print("  Typed error \(head.status): \(problem.message)\n")
  }
}

/// Prints what was sent and what came back.
func show(_ event: ExchangeEvent) {
  func text(_ body: RawBody?) -> String { String(decoding: body?.data ?? Data(), as: UTF8.self) }

  print("  > \(event.request.method) \(event.request.target) \(text(event.request.body))")
  if let response = event.response { print("  < \(response.head.status) \(text(response.body))") }
}

let server = try LoopbackServer.tracker()
let service = Tracker(baseURL: server.url("/api"))

#if os(Linux)
  print("Through libcurl\n")
  try await tour(EndpointClient(service, executor: CurlExecutor(), observers: [.observing(show)]))
#endif

print("Through URLSession\n")
try await tour(
  EndpointClient(service, executor: URLSessionExecutor(), observers: [.observing(show)]))

server.stop()
