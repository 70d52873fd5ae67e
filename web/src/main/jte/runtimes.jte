@import dev.stoker.ops.Runtimes
@import dev.stoker.report.Amounts
@import dev.stoker.web.Page
@import dev.stoker.web.Said
@import dev.stoker.web.Show
@import dev.stoker.web.Standing
@import java.util.List
@param Page page
@param List<Runtimes.Listed> releases
@param List<Said.Line> prompts
@param List<Said.Line> announcements
@param List<Standing> standings
@param String revision
@template.part.layout(page = page, title = "Runtimes", area = "Runtimes", content = @`
  <div class="head">
    <div><h1>Runtimes and upgrades</h1><p class="facts">A pipeline moves to a newer Spark only when a trial shows the same outputs</p></div>
    <form method="post" action="/runtimes/update">@template.part.fields(page)<button>Look for new releases</button></form>
  </div>
  @template.part.prompts(prompts, false)
  <section class="card" id="upgrades">
    <header><h2>Upgrades</h2></header>
    @if(standings.isEmpty())<p class="empty">The project has no pipelines.</p>@endif
    <div class="scroll"><table><tbody>
      @for(var standing : standings)
        !{String name = standing.pipeline().name();}
        <tr>
          <th scope="row"><a href="/pipelines/${Show.url(name)}">${name}</a></th>
          <td class="tight">On ${standing.pipeline().runtime().value()}</td>
          <td class="end">
            @if(standing.pin() != null)
              <a href="/settings#pins">Pinned until ${standing.pin().until().toString()}</a>
            @elseif(standing.newer().isEmpty())
              <span class="badge good">newest</span>
            @else
              <form method="post" action="/runtimes/upgrade" id="upgrade-${Show.url(name)}">
                @template.part.fields(page, revision)
                <input type="hidden" name="pipeline" value="${name}">
                <select class="small" name="to" aria-label="Runtime for ${name}">
                  <option value="">The newest that passes</option>
                  @for(var release : standing.newer())<option value="${release.id()}">${release.id()}</option>@endfor
                </select>
                <button class="small" name="action" value="try">Try</button>
                <button class="small update" name="action" value="upgrade">Upgrade</button>
              </form>
            @endif
          </td>
        </tr>
      @endfor
    </tbody></table></div>
  </section>
  <section class="card" id="verdicts">
    <header><h2>Verdicts</h2><span class="muted">Rows are your data, so they are never stored</span></header>
    @if(standings.stream().allMatch(each -> each.verdicts().isEmpty()))
      <p class="empty"><strong>No trial yet</strong>Try runs a pipeline on both runtimes, into scratch space, and compares the outputs.</p>
    @endif
    @for(var standing : standings)
      @for(var tried : standing.verdicts())
        !{var verdict = tried.verdict(); boolean newest = tried == standing.verdicts().get(0);}
        <details class="file" open="${newest}">
          <summary>${verdict.pipeline()}, ${verdict.from()} → ${verdict.to()}: ${verdict.verdict()}</summary>
          @template.part.verdict(verdict = verdict, time = tried.time(), action = @`
            @if(standing.mayShowRows(verdict))
              <form method="post" action="/runtimes/upgrade">
                @template.part.fields(page)
                <input type="hidden" name="pipeline" value="${verdict.pipeline()}">
                <input type="hidden" name="to" value="${verdict.to()}">
                <button class="small">Repeat the trial to show the rows</button>
              </form>
            @endif
          `)
        </details>
      @endfor
    @endfor
  </section>
  <section class="card" id="releases">
    <header><h2>Releases</h2></header>
    <div class="scroll">
      <table>
        <thead><tr><th>Runtime</th><th>Spark</th><th>Scala</th><th>Hadoop</th><th>Java</th><th>Python</th><th>Released</th><th>Origin</th><th class="number">Size</th><th>State</th></tr></thead>
        <tbody>
        @for(int index = releases.size() - 1; index >= 0; index--)
          !{var listed = releases.get(index); var runtime = listed.runtime();}
          <tr>
            <th scope="row">${runtime.id()}</th>
            <td>${runtime.spark()}</td>
            <td>${runtime.scala()}</td>
            <td>${runtime.hadoop()}</td>
            <td class="tight">${runtime.javaRange()}</td>
            <td class="tight">${runtime.pythonRange()}</td>
            <td class="tight">${listed.release().date().toString()}</td>
            <td class="tight">${listed.release().origin().id()}</td>
            <td class="number">${Amounts.bytes(runtime.bytes())}</td>
            <td class="tight">
              @if(listed.installed())@template.part.badge("installed")@endif
              @if(standings.stream().anyMatch(each -> each.pipeline().runtime().value().equals(runtime.id())))@template.part.badge("in use")@endif
            </td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
  </section>
  <section class="card" id="announcements">
    <header><h2>Announcements</h2></header>
    @if(announcements.isEmpty())
      <p class="empty">No release is newer than the pipelines' own.</p>
    @else
      <div class="body news">
        @for(var line : announcements)
          <p class="${line.verb().equals("Released") ? "release" : ""}"><strong>${line.verb()}</strong><span>@template.part.text(line.text())</span></p>
        @endfor
      </div>
    @endif
  </section>
`)
