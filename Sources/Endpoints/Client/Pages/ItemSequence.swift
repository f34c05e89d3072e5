extension EndpointClient {
  /// The items of all of an endpoint's pages. A page is fetched only when its items are asked for.
  public func items<E: PaginatedEndpoint>(_ endpoint: E, options: RequestOptions = RequestOptions())
    -> ItemSequence<E> where E.Service == Service
  {
    ItemSequence(pages: pages(endpoint, options: options))
  }
}

/// The items of an endpoint's pages. Each iteration starts from the first.
public struct ItemSequence<E: PaginatedEndpoint>: AsyncSequence, Sendable {
  fileprivate let pages: PageSequence<E>

  /// Fetches the pages and hands out their items. It ends after an error.
  public struct AsyncIterator: AsyncIteratorProtocol {
    fileprivate var pages: PageSequence<E>.AsyncIterator
    fileprivate var items: ArraySlice<E.Item> = []

    /// The next item, or nil after the last.
    public mutating func next(isolation actor: isolated (any Actor)?)
      async throws(EndpointError<E.ErrorResponse>) -> E.Item?
    {
      while items.isEmpty {
        guard let page = try await pages.next(isolation: actor) else { return nil }
        items = pages.endpoint.items(in: page.body)[...]
      }
      return items.popFirst()
    }
  }

  /// Starts at the first item.
  public func makeAsyncIterator() -> AsyncIterator {
    AsyncIterator(pages: pages.makeAsyncIterator())
  }
}
