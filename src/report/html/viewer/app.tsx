import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ChatPage } from "./chat/page.js";
import { ConversationPage } from "./conversation/page.js";
import type { PageData } from "./data.js";
import { Filtering, IsLive } from "./links.js";
import { useNavigation } from "./navigation.js";
import { OverviewPage, titleOf } from "./overview/page.js";
import { useOverviewPlace } from "./overview/reading-place.js";
import { SearchResults } from "./overview/search-results.js";
import { type Filters, placeOf } from "./route.js";
import { Query } from "./text.js";
import { Toolbar } from "./toolbar.js";

export function App({ data }: { data: PageData }): JSX.Element {
  const { overview, transcripts } = data;
  const { route, visit, amend } = useNavigation();
  const { filters } = route;
  const place = placeOf(route.id);
  const transcript = place && transcripts[place.conversation];
  const name = place && overview.conversations[place.conversation]?.name;
  const overviewFilters = useRef<Filters>({});
  if (!transcript) overviewFilters.current = filters;
  const holdPlace = useOverviewPlace();
  const filter = (next: Filters): void => {
    holdPlace(filters, next);
    amend({ id: "", filters: next });
  };
  useLayoutEffect(() => {
    document.title = name ? `${name} · ${titleOf(overview)}` : titleOf(overview);
  }, [name]);
  return (
    <IsLive.Provider value={true}>
      <Filtering.Provider value={{ here: filters, overview: overviewFilters.current }}>
        <Query.Provider value={filters.q}>
          {transcript && place.isChat ? (
            <ChatPage key={visit} {...{ overview, transcript, place }} />
          ) : transcript ? (
            <ConversationPage key={visit} {...{ overview, transcript, place, filters, amend }} />
          ) : (
            <OverviewPage overview={overview} filters={filters} currentId={route.id}>
              <div class="pinned">
                <Toolbar findings={overview.findings} filters={filters} onChange={filter} />
              </div>
              {(filters.q || filters.kind) && <SearchResults data={data} filters={filters} />}
            </OverviewPage>
          )}
        </Query.Provider>
      </Filtering.Provider>
    </IsLive.Provider>
  );
}
