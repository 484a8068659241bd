-- Spins until the player walks into it. Its object needs a collider that is a trigger.
local Pickup = {}

Pickup.fields = {
	spin = field.number(120, { unit = "°/s", doc = "How fast it turns." }),
}

function Pickup:update(seconds: number)
	self.object:rotate(vector.create(0, self.spin * seconds, 0))
end

function Pickup:trigger_enter(other)
	if other.exists and other.Player then
		print(`Found {self.object.name}. {#game.find_tagged("pickup") - 1} to go.`)
		self.object:destroy()
	end
end

return Pickup
