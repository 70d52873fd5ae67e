@import dev.stoker.history.Status
@import dev.stoker.ops.WarmDrivers
@import dev.stoker.project.Project
@import dev.stoker.web.DependencyRow
@import dev.stoker.web.Page
@import dev.stoker.web.Show
@import java.util.List
@param Page page
@param Project project
@param String pipeline
@param List<DependencyRow> rows
@param String revision
@param List<String> warnings
@param List<WarmDrivers.Status> drivers
!{String query = "?pipeline=" + Show.url(pipeline); boolean looking = warnings == null && !rows.isEmpty();}
@template.part.layout(page = page, title = "Dependencies", area = "Project", content = @`
  @template.part.projectHead(project, "Dependencies")
  @for(var status : drivers)
    <form class="banner warn" id="driver" method="post" action="/driver/restart">
      @template.part.fields(page)
      <span><strong>The running driver holds other versions:</strong> @template.part.text(status.difference())</span>
      @if(status.busy())<span>It is busy, and is replaced once its run has ended.</span>@else<button class="small">Restart driver</button>@endif
    </form>
  @endfor
  @if(project.hasOwnBuildFiles())
    <p class="banner warn"><span>Templates are off, so Maven and pip do not see what is added here.</span><a href="/settings">Settings</a></p>
  @endif
  <nav class="pills" aria-label="Pipeline">
    <a href="/dependencies" aria-current="${pipeline == null ? "page" : null}">All pipelines</a>
    @for(var name : project.pipelines().keySet())@template.part.link(href = "/dependencies?pipeline=" + Show.url(name), label = name, current = pipeline)@endfor
  </nav>
  <section class="card" id="dependencies">
    <header>
      <h2>Dependencies</h2>
      @if(looking)<span id="looking" class="muted busy" hx-get="/dependencies/updates${query}" hx-trigger="load" hx-select="#entries" hx-target="#entries" hx-swap="outerHTML">Looking for updates…</span>@endif
      <div class="actions"><a class="button primary small" href="/dependencies/new${query}">Add dependency</a></div>
    </header>
    <div id="entries" class="scroll">
      @if(rows.isEmpty())
        <p class="empty"><strong>No dependencies yet</strong>Spark's own libraries come with the runtime. Add others from Maven, PyPI or a package hub.</p>
      @else
        <table>
          <thead><tr><th>Name</th><th>Scope</th><th>Type</th><th>Coordinates or package</th><th>Version</th><th><span class="unseen">Actions</span></th></tr></thead>
          <tbody>
          @for(var row : rows)
            !{var dependency = row.dependency(); String name = dependency.name(); String scope = row.scope().toString(); String key = Show.url(scope + "/" + name);}
            <tr>
              <th scope="row">${name}</th>
              <td class="tight">${scope}</td>
              <td class="tight">${Show.type(dependency.type())}</td>
              <td>
                <code>${dependency.source()}</code>
                @if(!dependency.validated())@template.part.badge("unvalidated")@endif
                @if(dependency.manual())@template.part.badge("manual install")@endif
              </td>
              <td class="tight">
                ${row.version()}
                @if(row.update() != null && row.isInManifest())
                  <form method="post" action="/dependencies/update">
                    @template.part.fields(page, revision)
                    <input type="hidden" name="name" value="${name}">
                    <input type="hidden" name="scope" value="${scope}">
                    <button class="small update">Update to ${row.update()}</button>
                    <button class="small quiet" name="try" value="yes" title="Update only if a trial gives the same outputs">Try first</button>
                  </form>
                @elseif(row.update() != null)
                  @template.part.badge("Update: " + row.update())
                @endif
              </td>
              <td class="end">
                @if(row.isInManifest())
                  <a id="edit-${key}" class="button small" href="/dependencies/edit?scope=${Show.url(scope)}&amp;name=${Show.url(name)}" aria-label="Edit ${name}">Edit</a>
                  <form method="post" action="/dependencies/delete" data-confirm="Delete ${name} from ${scope} scope?">
                    @template.part.fields(page, revision)
                    <input type="hidden" name="name" value="${name}">
                    <input type="hidden" name="scope" value="${scope}">
                    <button id="delete-${key}" class="small danger" aria-label="Delete ${name}">Delete</button>
                  </form>
                @else
                  <code>${dependency.location().toString()}</code>
                @endif
              </td>
            </tr>
          @endfor
          </tbody>
        </table>
        @if(warnings != null)@for(var warning : warnings)<p class="foot">@template.part.text(warning)</p>@endfor@endif
      @endif
    </div>
  </section>
  @if(!rows.isEmpty())
    <section class="card">
      <header><h2>Tree</h2><span class="muted">With what the runtime provides and what was repaired</span></header>
      <p class="empty" hx-get="/dependencies/tree${query}" hx-trigger="load" hx-swap="outerHTML">Resolving…</p>
    </section>
  @endif
`)
