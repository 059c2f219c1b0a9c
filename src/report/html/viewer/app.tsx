import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { ChatPage } from "./chat/page.js";
import { ConversationPage } from "./conversation/page.js";
import type { PageData } from "./data.js";
import { IsLive } from "./links.js";
import { useNavigation } from "./navigation.js";
import { OverviewPage, titleOf } from "./overview/page.js";
import { SearchResults } from "./overview/search-results.js";
import { placeOf } from "./route.js";
import { Query } from "./text.js";
import { Toolbar } from "./toolbar.js";

export function App({ data }: { data: PageData }): JSX.Element {
  const { overview, transcripts } = data;
  const { route, visit, amend } = useNavigation();
  const { filters } = route;
  const place = placeOf(route.id);
  const transcript = place && transcripts[place.conversation];
  const name = place && overview.conversations[place.conversation]?.name;
  useLayoutEffect(() => {
    document.title = name ? `${name} · ${titleOf(overview)}` : titleOf(overview);
  }, [name]);
  return (
    <IsLive.Provider value={true}>
      <Query.Provider value={filters.q}>
        {transcript && place.isChat ? (
          <ChatPage key={visit} {...{ overview, transcript, place }} />
        ) : transcript ? (
          <ConversationPage key={visit} {...{ overview, transcript, place, filters, amend }} />
        ) : (
          <OverviewPage overview={overview} filters={filters} currentId={route.id}>
            <Toolbar
              findings={overview.findings}
              filters={filters}
              onChange={(next) => amend({ id: "", filters: next })}
            />
            {(filters.q || filters.kind) && <SearchResults data={data} filters={filters} />}
          </OverviewPage>
        )}
      </Query.Provider>
    </IsLive.Provider>
  );
}
