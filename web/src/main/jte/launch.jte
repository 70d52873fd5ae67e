@import dev.stoker.project.Job
@import dev.stoker.project.Project
@import dev.stoker.web.Page
@import java.util.Map
@param Page page
@param Project project
@param String target
@param Map<String, String> parameters
!{Job job = target == null ? null : project.jobs().get(target); String title = "Run " + (target == null ? "all pipelines" : target);}
@template.part.layout(page = page, title = title, area = "Project", content = @`
  <p class="crumbs"><a href="/">Project</a> / Run</p>
  <div class="head">
    <div>
      <h1>${title}</h1>
      @if(job != null)<p class="facts">A job of ${String.join(", ", job.pipelines())}</p>@elseif(target == null)<p class="facts">In the order of their data, and without the manual ones</p>@endif
    </div>
  </div>
  <form class="card form" method="post" action="/run">
    @template.part.fields(page)
    @if(target != null)<input type="hidden" name="target" value="${target}">@endif
    <div class="row">
      <label>Cluster
        <select name="cluster">
          @if(job != null && job.cluster() != null)<option value="">The job's: ${job.cluster()}</option>@endif
          <option value="local">This machine</option>
          @for(var name : project.clusters().keySet())<option value="${name}">${name}</option>@endfor
        </select>
      </label>
      <label>Profile
        <select name="profile">
          <option value="">${job != null && job.profile() != null ? "The job's: " + job.profile() : "None"}</option>
          @for(var name : project.profiles().keySet())<option value="${name}">${name}</option>@endfor
        </select>
      </label>
    </div>
    <fieldset>
      <legend>Parameters</legend>
      <p class="help">${parameters.isEmpty() ? "The manifest declares none for this run." : "An empty field keeps the value from the manifest or the profile."}</p>
      @for(var parameter : parameters.entrySet())
        <label>${parameter.getKey()}<input class="code" name="param.${parameter.getKey()}" placeholder="${parameter.getValue()}"></label>
      @endfor
    </fieldset>
    <details>
      <summary>Advanced</summary>
      <label>Other parameters<textarea name="params" rows="3" placeholder="NAME=VALUE"></textarea><span class="help">One on each line.</span></label>
      <label>Run time<input class="code" name="at" placeholder="2027-03-01T14:00"><span class="help">The value of {run.time}; now if empty, and in the job's zone, or UTC, unless it has an offset.</span></label>
    </details>
    <div class="actions"><button class="primary">Run</button><a class="button quiet" href="/">Cancel</a></div>
  </form>
`)
