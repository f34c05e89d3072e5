/// One call of an endpoint, built and ready to run.
struct Call<E: Endpoint>: Sendable {
  var request: RawRequest
  var scope: CredentialScope
  let reader: ResponseReader<E>

  func rawResponse() async throws(EndpointError<E.ErrorResponse>) -> RawResponse {
    do {
      return try await reader.pipeline.response(to: request, scope: scope)
    } catch {
      throw EndpointError(error, in: E.self)
    }
  }

  func response() async throws(EndpointError<E.ErrorResponse>) -> EndpointResponse<E.Response> {
    var response = try await rawResponse()
    let body = try await reader.result(
      of: &response, limits: ResponseLimits(request))
    return EndpointResponse(head: response.head, body: body)
  }
}
